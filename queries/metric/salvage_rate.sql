CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials, those with a call that had to be read out of a reply's text.
CREATE OR REPLACE VIEW metric.salvage_rate AS
SELECT *, n_salvaged_calls > 0 AS value
FROM trials
WHERE status = 'ok' AND NOT drawn;
