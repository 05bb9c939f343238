CREATE SCHEMA IF NOT EXISTS aggregate;

-- What the tables call a first decision: its tool, or its kind in brackets.
CREATE OR REPLACE MACRO aggregate.decision_name(status, tool, decision) AS
CASE
  WHEN status = 'ok' AND tool IS NOT NULL THEN tool
  WHEN decision = 'unknown' THEN '(unknown reply)'
  WHEN status = 'ok' AND decision <> 'call' THEN '(' || decision || ')'
  ELSE '(no decision)'
END;
