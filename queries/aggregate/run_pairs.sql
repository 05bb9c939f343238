CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each finished trial of new_run (now) beside the trial of base_run (was) with the same model, cell, case, seed and repeat.
-- new_model takes the place of base_model, if they are given.
-- A repeat past those that a run's plan has is the rerun of a flipped case, and pairs only with another.
CREATE OR REPLACE MACRO aggregate.run_pairs(base_run, new_run, base_repeats, new_repeats, base_model := '', new_model := '') AS TABLE
WITH finished AS (
  SELECT
    run, trial_id, seed, repeat, status, success_source, decision, value AS is_right,
    [if(run = base_run AND model = base_model, new_model, model), condition, arm, case_id] AS question,
    repeat >= if(run = base_run, base_repeats, new_repeats) AS rerun,
    NOT value AND (status <> 'ok' OR first_tool IS NOT NULL) AS plainly_wrong,
    chance_right, 1 - list_sum([if(c.correct IS FALSE, c.p, 0) FOR c IN all_choices]) AS chance_not_wrong, all_error
  FROM metric.first_tool_accuracy
  WHERE origin IS NULL AND run IN (base_run, new_run)
)
SELECT
  question[1] AS model, question[2] AS condition, question[3] AS arm, question[4] AS case_id, rerun,
  -- A reply that no rule can read ranks above a wrong call or a broken trial, since only the reply may be right.
  -- Left out, such pairs would hide a model that stops refusing and starts to call.
  struct_pack(a.run, a.trial_id, a.seed, a.repeat, a.status, a.success_source, a.chance_right, a.chance_not_wrong, a.all_error,
    is_right := if(a.decision = 'unknown' AND b.plainly_wrong, coalesce(a.is_right, true), a.is_right)) AS was,
  struct_pack(b.run, b.trial_id, b.seed, b.repeat, b.status, b.success_source, b.chance_right, b.chance_not_wrong, b.all_error,
    is_right := if(b.decision = 'unknown' AND a.plainly_wrong, coalesce(b.is_right, true), b.is_right)) AS now
FROM finished AS a
JOIN finished AS b USING (question, seed, repeat, rerun)
WHERE a.run = base_run AND b.run = new_run;
