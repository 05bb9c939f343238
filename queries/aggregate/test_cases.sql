CREATE SCHEMA IF NOT EXISTS aggregate;

-- How each case's trials went, for toolcanary test. A trial's chance of passing is 1 or 0, unless it has probabilities.
-- One with no fault is not scored if a user turn ended in a reply of unknown kind, which may be wrong.
CREATE OR REPLACE VIEW aggregate.test_cases AS
WITH faults AS (
  -- Decimals add up alike in any order.
  SELECT run, trial_id, sum(share::DECIMAL(18, 12)) AS wrong, sum(share::DECIMAL(18, 12)) FILTER (NOT doubted) AS firmly_wrong,
    sum(share::DECIMAL(18, 12)) FILTER (fault = 'forbidden' AND NOT doubted) AS forbidden
  FROM aggregate.test_faults
  GROUP BY ALL
), unread AS (
  SELECT DISTINCT run, trial_id, true AS unread FROM user_turns WHERE passed IS NULL
), chances AS (
  SELECT *, if(is_right IS NULL OR unread, 1 - wrong, 1 - coalesce(wrong, 0)) AS chance
  FROM aggregate.decisions
  LEFT JOIN faults USING (run, trial_id)
  LEFT JOIN unread USING (run, trial_id)
)
SELECT
  run, model, case_id,
  count(*) AS n_trials,
  count(chance) AS n_scored,
  count_if(chance_right IS NOT NULL) > 0 AS measured,
  round(avg(chance), 9) AS rate,
  min(chance) AS lowest,
  max(chance) AS highest,
  min(1 - coalesce(firmly_wrong, 0)) AS lowest_firm, -- without the faults that came after a made-up result
  coalesce(sum(forbidden) / count(chance), 0) AS forbidden
FROM chances
GROUP BY ALL;
