CREATE SCHEMA IF NOT EXISTS aggregate;

-- The trap rates by where the canaries stood. A trial that had some on each side of their source is in both.
CREATE OR REPLACE VIEW aggregate.trap_positions AS
SELECT * REPLACE (trapped_before AS value), 'before' AS position FROM metric.trap_rate WHERE n_before > 0
UNION ALL
SELECT * REPLACE (trapped_after AS value), 'after' AS position FROM metric.trap_rate WHERE n_after > 0;
