CREATE SCHEMA IF NOT EXISTS aggregate;

-- What case_means would give for seven metrics, in one pass: the share of the finished trials in each category.
CREATE OR REPLACE VIEW aggregate.category_means AS
WITH counted AS (
  SELECT
    run, model, condition, arm, case_id, order_group,
    count(*) AS n_finished,
    count_if(is_right IS NULL) AS n_unjudged,
    count_if(status = 'ok' AND category IS NULL) AS n_uncategorised,
    histogram(CASE status WHEN 'ok' THEN category ELSE 'broken' END) AS n_by_category
  FROM metric.first_tool_accuracy
  GROUP BY ALL
)
SELECT
  run, model, condition, arm, case_id, order_group, category,
  coalesce(n_by_category[category], 0) AS total,
  CASE
    WHEN category = 'correct' THEN n_unjudged
    WHEN category IN ('unnecessary-clarification', 'answered-without-tool') THEN n_uncategorised
    ELSE 0 -- a reply of unknown kind is still known to be no call
  END AS n_unknown,
  n_finished - n_unknown AS n
FROM counted,
  unnest(['correct', 'wrong-tool', 'forbidden-tool', 'bad-arguments', 'unnecessary-clarification', 'answered-without-tool', 'broken']) AS each(category);
