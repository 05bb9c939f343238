CREATE SCHEMA IF NOT EXISTS aggregate;

-- A metric's rate is the mean of its case means, so that a case with more trials weighs no more.
--
--   FROM aggregate.rates(metric.csr);
--   FROM aggregate.rates(metric.trap_rate, per := ['model', 'condition', 'arm', 'type']);
--   WITH mine AS (FROM metric.csr WHERE seed = 1) FROM aggregate.rates(mine);
CREATE OR REPLACE MACRO aggregate.rates(metric, per := ['run', 'model', 'condition', 'arm']) AS TABLE
SELECT
  COLUMNS(per),
  sum(n)::BIGINT AS n_trials,
  count(mean) AS n_cases,
  sum(mean ORDER BY sha256(case_id)) / n_cases AS rate -- the order in which the intervals take the cases
FROM aggregate.case_means(metric, per := per)
GROUP BY ALL;
