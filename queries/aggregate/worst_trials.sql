CREATE SCHEMA IF NOT EXISTS aggregate;

-- For each case in which a trial went wrong, the trial whose value is furthest from the best, with its first canary call.
CREATE OR REPLACE MACRO aggregate.worst_trials(metric, best, canary_type := '') AS TABLE
SELECT DISTINCT ON (run, trials.model, trials.condition, trials.arm, trials.case_id) trials.*, calls.tool AS canary, calls.type
FROM query_table(metric) AS counted
JOIN trials USING (run, trial_id)
LEFT JOIN (FROM calls WHERE kind = 'canary' AND canary_type IN ('', type)) AS calls USING (run, trial_id)
WHERE value::DOUBLE <> best
ORDER BY abs(value::DOUBLE - best) DESC, trials.seed, trials.repeat, step;
