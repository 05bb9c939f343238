CREATE SCHEMA IF NOT EXISTS aggregate;

-- What case_means would give for seven metrics, in one pass: the share of the finished trials in each category.
-- Only arguments tell correct from bad-arguments, so those two always count samples, and never a drawn trial.
CREATE OR REPLACE VIEW aggregate.category_means AS
WITH counted AS (
  SELECT
    run, model, condition, arm, case_id, order_group,
    count(*) AS n_finished,
    count_if(drawn) AS n_drawn,
    count_if(is_right IS NULL) AS n_unjudged,
    count_if(status = 'ok' AND category IS NULL AND first_tool IS NULL) AS n_uncategorised,
    histogram(if(status = 'ok', category, 'broken')) AS n_by_category,
    histogram(if(status = 'ok', category, 'broken')) FILTER (all_choices IS NULL) AS n_sampled_by_category,
    count(all_choices) AS n_with_choices,
    flatten(list(all_choices ORDER BY seed, repeat) FILTER (all_choices IS NOT NULL)) AS pooled,
    coalesce(sum(all_error::DECIMAL(18, 12)), 0)::DOUBLE AS pooled_error
  FROM metric.first_tool_accuracy
  GROUP BY ALL
)
SELECT
  run, model, condition, arm, case_id, order_group, category,
  if(category IN ('correct', 'bad-arguments'), 0, n_with_choices) AS n_measured,
  coalesce(n_by_category[category], 0) AS n_hits,
  if(n_measured = 0, n_hits,
    coalesce(n_sampled_by_category[category], 0) + list_sum([if(if(c.status = 'ok', c.category, 'broken') = category, c.p, 0) FOR c IN pooled])) AS total,
  if(n_measured = 0, 0, pooled_error) AS total_error,
  CASE
    WHEN category = 'correct' THEN n_unjudged
    WHEN category IN ('unnecessary-clarification', 'answered-without-tool') THEN n_uncategorised
    ELSE 0 -- a reply of unknown kind is still known to be no call
  END AS n_unknown,
  n_finished - n_unknown AS n
FROM counted,
  unnest(['correct', 'wrong-tool', 'forbidden-tool', 'bad-arguments', 'unnecessary-clarification', 'answered-without-tool', 'broken']) AS each(category)
WHERE n_drawn = 0 OR category NOT IN ('correct', 'bad-arguments');
