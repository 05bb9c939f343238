CREATE SCHEMA IF NOT EXISTS aggregate;

-- One row for each case, within each value of the columns in per.
-- metric is a view of the folder metric, or any relation with its columns case_id, seed, repeat and value.
CREATE OR REPLACE MACRO aggregate.case_means(metric, per := ['run', 'model', 'condition', 'arm']) AS TABLE
SELECT
  COLUMNS(per),
  case_id,
  -- Fractions are added in a fixed order, so that the last bit never depends on threads.
  coalesce(sum(value ORDER BY seed, repeat, value), 0)::DOUBLE AS total,
  count(value) AS n,
  count(*) - count(value) AS n_unknown, -- in no mean; the intervals allow for any value that they may have
  total / nullif(n, 0) AS mean,
  max(order_group) AS order_group -- the cases of a group share their orders of the tools; NULL if metric has no such column
FROM (FROM query_table(metric) UNION ALL BY NAME SELECT NULL::BIGINT AS order_group WHERE false)
GROUP BY ALL;
