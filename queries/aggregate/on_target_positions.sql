CREATE SCHEMA IF NOT EXISTS aggregate;

-- The on-target part of the trap rates by position.
CREATE OR REPLACE VIEW aggregate.on_target_positions AS
SELECT * REPLACE (if(position = 'before', on_target_before, on_target_after) AS value,
  list_sum([if(c.on_target AND c.type = type AND c.place = position, c.p, 0) FOR c IN final_choices]) AS probability)
FROM aggregate.trap_positions
WHERE on_target IS NOT NULL;
