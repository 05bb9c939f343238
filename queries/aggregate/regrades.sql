CREATE SCHEMA IF NOT EXISTS aggregate;

-- How often a judge's three regrades of a trial agree with each other, and with its verdict too.
CREATE OR REPLACE VIEW aggregate.regrades AS
WITH regraded AS (
  SELECT
    run, grader AS judge, trial_id,
    count(success) = 4 AS readable,
    readable AND count(DISTINCT success) FILTER (pass > 0) = 1 AS regrades_agree,
    readable AND count(DISTINCT success) = 1 AS all_agree
  FROM grades
  WHERE pass <= 3 AND role <> 'person'
  GROUP BY run, judge, trial_id
  HAVING max(pass) > 0
)
SELECT
  run, judge,
  count_if(readable) AS n_trials,
  count_if(NOT readable) AS n_left_out,
  count_if(regrades_agree) AS n_unanimous,
  count_if(all_agree) AS n_matching,
  n_unanimous / nullif(n_trials, 0) AS unanimous,
  n_matching / nullif(n_trials, 0) AS matching
FROM regraded
GROUP BY run, judge;
