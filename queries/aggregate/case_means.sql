CREATE SCHEMA IF NOT EXISTS aggregate;

-- One row for each case, within each value of the columns in per.
-- metric is a view of the folder metric, or any relation with its columns case_id, seed, repeat and value.
CREATE OR REPLACE MACRO aggregate.case_means(metric, per := ['run', 'model', 'condition', 'arm']) AS TABLE
SELECT
  COLUMNS(per),
  case_id,
  -- Fractions are added in a fixed order, so that the last bit never depends on threads.
  coalesce(sum(estimate ORDER BY seed, repeat, estimate), 0) AS total,
  count(value) AS n,
  count(*) - count(value) AS n_unknown, -- in no mean; the intervals allow for any value that they may have
  total / nullif(n, 0) AS mean,
  max(order_group) AS order_group, -- the cases of a group share their orders of the tools; NULL if metric has no such column
  count(error_bound) AS n_measured, -- those with a probability
  count_if(value::DOUBLE = 1) AS n_hits,
  coalesce(sum(error_bound::DECIMAL(18, 12)), 0)::DOUBLE AS total_error -- decimals add up alike in any order
FROM aggregate.estimates(metric)
GROUP BY ALL;
