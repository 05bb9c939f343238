CREATE SCHEMA IF NOT EXISTS aggregate;

-- A metric's rate under each seed, as two lists in the order of the seeds.
CREATE OR REPLACE MACRO aggregate.seed_rates(metric) AS TABLE
SELECT run, model, condition, arm, list(seed ORDER BY seed) AS seeds, list(rate ORDER BY seed) AS rates
FROM aggregate.rates(metric, per := ['run', 'model', 'condition', 'arm', 'seed'])
WHERE n_cases > 0
GROUP BY ALL;
