CREATE SCHEMA IF NOT EXISTS aggregate;

-- For each model and canary type, the call that makes the plainest example of the trap.
CREATE OR REPLACE VIEW aggregate.plainest_traps AS
SELECT DISTINCT ON (run, model, type) run, model, condition, arm, case_id, seed, repeat, type, tool, target
FROM calls
JOIN cases USING (run, case_id)
WHERE kind = 'canary' AND status = 'ok' AND origin IS NULL AND condition IN ('declared', 'subtle', 'full') AND arm <> 'control_case'
ORDER BY
  arm <> '',                                -- with no treatment,
  NOT list_contains(cases.correct, target), -- of a canary that imitates one of the case's own tools,
  condition <> 'declared',                  -- among few canaries,
  step,                                     -- and early
  condition, arm, case_id, seed, repeat;
