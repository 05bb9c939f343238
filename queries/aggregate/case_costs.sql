CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each case's mean size of tool list, time and cost, over its ok trials. Fractions are added in a fixed order.
CREATE OR REPLACE VIEW aggregate.case_costs AS
SELECT
  run, model, condition, arm, case_id, order_group,
  count(*) AS n_trials,
  count(first_latency_ms) AS n_with_latency,
  sum(n_tools) / count(n_tools) AS mean_tools,
  sum(tools_bytes) / count(tools_bytes) AS mean_bytes,
  sum(first_prompt_tokens) / count(first_prompt_tokens) AS mean_tokens,
  sum(first_latency_ms ORDER BY seed, repeat) / count(first_latency_ms) AS mean_latency,
  sum(cost ORDER BY seed, repeat) / count(cost) AS mean_cost
FROM metric.first_tool_accuracy
WHERE status = 'ok' AND n_tools IS NOT NULL
GROUP BY ALL;
