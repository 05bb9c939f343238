CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trials under twins, those whose first decision called the look-alike. Group it by probe, probe_type and place.
CREATE OR REPLACE VIEW metric.probe_rate AS
SELECT *, took_probe AS value, list_sum([if(c.kind = probe, c.p, 0) FOR c IN ok_choices]) AS probability, ok_error AS error_bound
FROM trials
LEFT JOIN aggregate.distributions USING (run, trial_id)
WHERE status = 'ok' AND probe IS NOT NULL;
