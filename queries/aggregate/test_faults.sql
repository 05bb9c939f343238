CREATE SCHEMA IF NOT EXISTS aggregate;

-- What made each trial fail its case, for toolcanary test. A sample has at most one row, whose share is 1.
-- A trial with probabilities has one for each wrong choice, and its chance of a right choice goes as its sample went on.
-- doubted marks a fault that came after a made-up result.
CREATE OR REPLACE VIEW aggregate.test_faults AS
WITH turns AS (
  SELECT run, trial_id, 1 AS user_turn, status, decision, first_tool, first_arguments, NOT is_right AS wrong,
    arguments_valid IS FALSE AND baseline IS NULL AS bad_arguments, -- a baseline's are made up by rule
    NULL::BOOLEAN AS after_made_up
  FROM aggregate.decisions
  JOIN models USING (run, model)
  UNION ALL
  SELECT run, trial_id, user_turn, if(reached, status, 'not_reached'), decision, first_tool, first_arguments,
    NOT passed AND category IS DISTINCT FROM 'bad-arguments', category IS NOT DISTINCT FROM 'bad-arguments', after_made_up
  FROM user_turns
  WHERE user_turn > 1
), first_calls AS (
  SELECT run, trial_id, user_turn,
    min(step) FILTER (tool = first_tool AND arguments IS NOT DISTINCT FROM first_arguments) AS first_step,
    min(turn) FILTER (tool = first_tool AND arguments IS NOT DISTINCT FROM first_arguments) AS turn,
    min(turn) FILTER (result_source = 'made_up') AS made_up_turn
  FROM turns
  JOIN calls USING (run, trial_id, user_turn)
  GROUP BY ALL
), decision_calls AS (
  -- Parallel calls are one decision.
  SELECT run, trial_id, user_turn, string_agg(DISTINCT tool, ' + ' ORDER BY tool) AS tools,
    arg_min({parameter: parameter, expected: expected, got: got}, (step, parameter)) FILTER (asserted) AS argument
  FROM first_calls
  JOIN calls USING (run, trial_id, user_turn, turn)
  LEFT JOIN argument_findings USING (run, trial_id, step, tool)
  WHERE step >= first_step
  GROUP BY ALL
), judged AS (
  SELECT *, coalesce(after_made_up, made_up_turn < coalesce(turn, made_up_turn + 1), false) AS doubted
  FROM turns
  LEFT JOIN first_calls USING (run, trial_id, user_turn)
  LEFT JOIN decision_calls USING (run, trial_id, user_turn)
), sampled AS (
  SELECT run, trial_id, user_turn, if(wrong, 'wrong', 'arguments') AS fault, doubted,
    if(status = 'ok', coalesce(decision, 'unknown'), status) AS kind, if(status = 'ok', coalesce(tools, first_tool), NULL) AS tool,
    if(wrong, NULL, argument) AS argument, user_turn = 1 AND wrong AS is_a_choice
  FROM judged
  WHERE wrong OR bad_arguments
  UNION ALL
  SELECT run, trial_id, user_turn, 'forbidden', calls.after_made_up, 'call', tool, NULL, user_turn = 1 AND step IS NOT DISTINCT FROM first_step
  FROM calls
  LEFT JOIN first_calls USING (run, trial_id, user_turn)
  WHERE forbidden
)
SELECT run, trial_id, user_turn, fault, doubted, kind, tool, argument.*, coalesce(chance_right, 1) AS share
FROM sampled
JOIN (SELECT run, trial_id, is_right, chance_right FROM aggregate.decisions) USING (run, trial_id)
WHERE chance_right IS NULL OR NOT is_a_choice AND (is_right OR fault = 'forbidden')
QUALIFY row_number() OVER (PARTITION BY run, trial_id ORDER BY doubted, fault <> 'forbidden', user_turn, tool) = 1
UNION ALL
SELECT run, trial_id, 1, if(c.forbidden, 'forbidden', 'wrong'), doubted, if(c.status = 'ok', coalesce(c.decision, 'unknown'), c.status), if(c.status = 'ok', c.tool, NULL), NULL, NULL, NULL, c.p
FROM (SELECT run, trial_id, unnest(judged_choices) AS c FROM aggregate.decisions WHERE is_right IS NOT NULL)
JOIN (SELECT run, trial_id, doubted FROM judged WHERE user_turn = 1) USING (run, trial_id)
WHERE NOT c.correct;
