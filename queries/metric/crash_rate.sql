CREATE SCHEMA IF NOT EXISTS metric;

-- Of an agent's ok trials, those in which it failed after a call. Their calls count, so no other metric shows it.
CREATE OR REPLACE VIEW metric.crash_rate AS
SELECT *, ended = 'crashed' AS value
FROM trials
SEMI JOIN (FROM models WHERE tools_as = 'mcp') USING (run, model)
WHERE status = 'ok' AND origin IS NULL;
