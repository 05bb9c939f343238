-- Which parameters does a model get wrong?
-- A parameter that many cases get wrong may need a better description.
SELECT f.run, f.model, f.condition, f.arm, f.tool, f.parameter, f.finding,
  count(*) AS n_calls, count(DISTINCT f.case_id) AS n_cases, min(f.trial_id) AS example
FROM argument_findings f JOIN trials t USING (run, trial_id)
WHERE t.status = 'ok'
GROUP BY ALL
ORDER BY n_calls DESC, f.run, f.model, f.condition, f.arm, f.tool, f.parameter, f.finding;
