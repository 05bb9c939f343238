CREATE SCHEMA IF NOT EXISTS aggregate;

-- The trials that offered a type of canary, and are in no trap rate because they are not ok.
CREATE OR REPLACE VIEW aggregate.traps_left_out AS
SELECT
  run, model, condition, arm, type,
  count(*) AS n_anywhere,
  count_if(n_before > 0) AS n_before,
  count_if(n_after > 0) AS n_after
FROM exposures
WHERE status <> 'ok'
GROUP BY ALL;
