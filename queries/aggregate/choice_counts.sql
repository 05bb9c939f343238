CREATE SCHEMA IF NOT EXISTS aggregate;

-- How often each case got each first decision, for the confusion table. One tool can have a right and a wrong row:
-- the case may name its arguments, or the model may have made a wrong call beside it.
CREATE OR REPLACE VIEW aggregate.choice_counts AS
SELECT run, model, condition, arm, case_id, order_group, expected, chosen, is_right AS correct, count(*) AS n_chosen
FROM aggregate.choices
WHERE is_right IS NOT NULL
GROUP BY ALL;
