CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trials under twins, those whose first decision called the look-alike. Group it by probe, probe_type and place.
CREATE OR REPLACE VIEW metric.probe_rate AS
SELECT *, took_probe AS value
FROM trials
WHERE status = 'ok' AND probe IS NOT NULL;
