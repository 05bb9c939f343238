-- Which cases fare differently from one run to another?
-- Give it two runs or more. It shows where to look; `compare` says whether a change is more than chance.
WITH shares AS (
  SELECT model, condition, arm, case_id, run, avg(first_correct::INTEGER) AS share
  FROM trials
  WHERE status = 'ok' AND first_correct IS NOT NULL
  GROUP BY ALL
)
SELECT model, condition, arm, case_id, round(max(share) - min(share), 2) AS spread,
  map(list(run ORDER BY run), list(round(share, 2) ORDER BY run)) AS first_correct
FROM shares
GROUP BY model, condition, arm, case_id
HAVING max(share) > min(share)
ORDER BY spread DESC, model, condition, arm, case_id;
