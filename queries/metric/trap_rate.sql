CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trials that offered a type of canary, those that called one of that type. Group it by type.
CREATE OR REPLACE VIEW metric.trap_rate AS
SELECT
  *, trapped AS value,
  list_sum([if(c.kind = 'canary' AND c.type = type, c.p, 0) FOR c IN final_choices]) AS probability, ok_error AS error_bound
FROM exposures
LEFT JOIN aggregate.distributions USING (run, trial_id)
WHERE status = 'ok';
