CREATE SCHEMA IF NOT EXISTS aggregate;

-- How many trials of each case have each CSR and success, for the tests that rank trials.
CREATE OR REPLACE VIEW aggregate.csr_and_success AS
SELECT run, model, condition, arm, case_id, value AS csr, success, count(*) AS n_trials
FROM metric.csr
WHERE n_canaries > 0
GROUP BY ALL;
