CREATE SCHEMA IF NOT EXISTS aggregate;

-- The trap rates by where the canaries stood. A trial that had some on each side of their source is in both.
CREATE OR REPLACE VIEW aggregate.trap_positions AS
SELECT * REPLACE (if(position = 'before', trapped_before, trapped_after) AS value,
  list_sum([if(c.type = type AND c.place = position, c.p, 0) FOR c IN final_choices]) AS probability)
FROM (
  SELECT *, 'before' AS position FROM metric.trap_rate WHERE n_before > 0
  UNION ALL
  SELECT *, 'after' AS position FROM metric.trap_rate WHERE n_after > 0);
