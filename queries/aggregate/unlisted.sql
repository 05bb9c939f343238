CREATE SCHEMA IF NOT EXISTS aggregate;

-- The ok trials whose log lists no tools, so that nobody can say whether they met a canary.
CREATE OR REPLACE VIEW aggregate.unlisted AS
SELECT run, model, condition, arm, count(*) AS n_unlisted
FROM trials
WHERE status = 'ok' AND origin IS NOT NULL AND n_canaries IS NULL
GROUP BY ALL;
