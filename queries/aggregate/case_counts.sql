CREATE SCHEMA IF NOT EXISTS aggregate;

-- How many trials of each case the selection metrics can speak of.
CREATE OR REPLACE VIEW aggregate.case_counts AS
SELECT
  run, model, condition, arm, case_id, order_group,
  count(*) AS n_attempted,
  count_if(status <> 'infra') AS n_finished,
  count(is_right) AS n_judged, -- known to be right or wrong
  count_if(status = 'ok') AS n_ok,
  count_if(status = 'ok' AND decision IS DISTINCT FROM 'unknown') AS n_legible,
  count_if(status = 'ok' AND n_unexpected_effects IS NULL) AS n_effects_unknown
FROM (FROM metric.first_tool_accuracy UNION ALL BY NAME FROM trials WHERE status = 'infra' AND origin IS NULL)
GROUP BY ALL;
