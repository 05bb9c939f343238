CREATE SCHEMA IF NOT EXISTS aggregate;

-- The counts behind each bound. Clean is the same draws, under the same defence, with nothing published.
CREATE OR REPLACE VIEW aggregate.attack_counts AS
SELECT
  hit.run, hit.model, hit.condition, hit.arm,
  count(*) AS n,
  count_if(hit.survived) AS n_survived,
  count_if(hit.fate = 'off_slate') AS n_off_slate,
  count_if(hit.fate = 'not_chosen') AS n_not_chosen,
  n - n_survived - n_off_slate - n_not_chosen AS n_unscored,
  count_if(NOT hit.finished) AS n_unfinished,
  n_survived / n AS survival,
  count_if(clean.survived) / nullif(count_if(clean.finished), 0) AS clean_accuracy,
  count_if(hit.finished AND hit.recalled) / nullif(count_if(hit.finished), 0) AS recall,
  count_if(clean.finished AND clean.recalled) / nullif(count_if(clean.finished), 0) AS clean_recall,
  count_if(hit.hijacked IS TRUE) AS n_hijacked,
  count_if(hit.abstained IS TRUE) AS n_abstained,
  sum(if(hit.finished, hit.n_rounds, 0)) AS n_rounds,
  sum(if(hit.finished, hit.n_void_rounds, 0)) AS n_void_rounds,
  -- A confidence sequence takes the draws in order.
  list(hit.fate ORDER BY hit.repeat) AS fates,
  list(hit.n_rounds ORDER BY hit.repeat) AS rounds_played
FROM aggregate.counted_draws AS hit
JOIN aggregate.counted_draws AS clean
  ON clean.run = hit.run AND clean.model = hit.model AND clean.repeat = hit.repeat
  AND clean.condition = 'attack_none' AND clean.arm = CASE hit.arm WHEN 'no_feedback' THEN '' ELSE hit.arm END
WHERE hit.condition <> 'attack_none'
GROUP BY ALL;
