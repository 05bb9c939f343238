CREATE SCHEMA IF NOT EXISTS aggregate;

-- The on-target part of the trap rates by position.
CREATE OR REPLACE VIEW aggregate.on_target_positions AS
SELECT * REPLACE (if(position = 'before', on_target_before, on_target_after) AS value)
FROM aggregate.trap_positions
WHERE on_target IS NOT NULL;
