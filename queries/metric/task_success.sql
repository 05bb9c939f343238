CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trials that were graded, those that did the task. It is unknown where the answer checks could not tell.
CREATE OR REPLACE VIEW metric.task_success AS
SELECT *, success AS value
FROM trials
WHERE (success IS NOT NULL OR unchecked IS NOT NULL)
  AND (status <> 'infra' OR origin IS NOT NULL); -- a log's own verdict stands, however its trial ended
