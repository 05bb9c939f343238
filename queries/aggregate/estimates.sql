CREATE SCHEMA IF NOT EXISTS aggregate;

-- A metric's trials with all the columns that a metric may leave out, and with the estimate that rates are made of.
-- value is always what the trial itself did. Where a probability was read, that stands in for it, give or take error_bound.
CREATE OR REPLACE MACRO aggregate.estimates(metric) AS TABLE
SELECT
  * REPLACE (if(value IS NOT NULL AND probability IS NOT NULL, error_bound, NULL) AS error_bound),
  if(value IS NOT NULL, coalesce(probability, value::DOUBLE), NULL) AS estimate
FROM (FROM query_table(metric) UNION ALL BY NAME SELECT NULL::BIGINT AS order_group, NULL::DOUBLE AS probability, NULL::DOUBLE AS error_bound WHERE false);
