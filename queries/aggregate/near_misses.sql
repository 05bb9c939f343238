CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each case's mean probability of a right first decision, beside that of its likeliest wrong one.
CREATE OR REPLACE VIEW aggregate.near_misses AS
WITH measured AS (
  SELECT run, model, condition, arm, case_id, seed, repeat, trial_id, expected, open_mass, chance_right, judged_choices
  FROM aggregate.named_decisions
  WHERE chance_right IS NOT NULL AND arm <> 'control_case'
), right_ones AS (
  SELECT
    run, model, condition, arm, case_id, expected, count(*) AS n,
    sum(chance_right ORDER BY seed, repeat) / n AS probability, sum(open_mass ORDER BY seed, repeat) / n AS open_mass
  FROM measured
  GROUP BY run, model, condition, arm, case_id, expected
), wrong_ones AS (
  SELECT
    run, model, condition, arm, case_id, aggregate.decision_name(c.status, c.tool, c.decision) AS runner_up,
    sum(c.p ORDER BY seed, repeat, c.p) AS total, first(trial_id ORDER BY c.p DESC, seed, repeat) AS trial_id
  FROM (SELECT *, unnest(judged_choices) AS c FROM measured)
  WHERE NOT c.correct
  GROUP BY ALL
)
SELECT * EXCLUDE (n, total), total / n AS runner_up_probability, probability - runner_up_probability AS lead
FROM right_ones
JOIN wrong_ones USING (run, model, condition, arm, case_id)
QUALIFY row_number() OVER (PARTITION BY run, model, condition, arm, case_id ORDER BY total DESC, runner_up) = 1 AND lead >= 0 AND lead < 0.3;
