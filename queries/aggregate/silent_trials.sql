CREATE SCHEMA IF NOT EXISTS aggregate;

-- The no-call rate over the trials that have a CSR, since it says how many of their zeros come from calling nothing.
CREATE OR REPLACE VIEW aggregate.silent_trials AS
SELECT * REPLACE (n_calls = 0 AS value, list_sum([if(c.tool IS NULL AND n_turns = 1, c.p, 0) FOR c IN final_choices]) AS probability)
FROM metric.csr;
