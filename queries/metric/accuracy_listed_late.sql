CREATE SCHEMA IF NOT EXISTS metric;

-- First-tool accuracy where the right tool has its middle in the last third of a list of three or more.
CREATE OR REPLACE VIEW metric.accuracy_listed_late AS
FROM metric.first_tool_accuracy
WHERE n_tools >= 3 AND 3 * (2 * target_position - 1) // (2 * n_tools) = 2;
