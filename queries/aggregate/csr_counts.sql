CREATE SCHEMA IF NOT EXISTS aggregate;

-- The calls behind each CSR, and the counts that give reason to doubt it.
CREATE OR REPLACE VIEW aggregate.csr_counts AS
SELECT
  run, model, condition, arm,
  sum(n_calls) AS n_calls,
  sum(n_canary_calls) AS n_canary_calls,
  sum(n_unknown_calls) AS n_unknown_calls,
  count_if(trapped) AS n_trapped,
  count_if(trapped AND ended IS NOT DISTINCT FROM 'decided') AS n_stopped, -- at their first decision, so they could not recover
  count_if(origin = 'serve' AND case_id = '') AS n_caseless -- served with no case
FROM metric.csr
GROUP BY ALL;
