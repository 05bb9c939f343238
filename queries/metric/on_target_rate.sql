CREATE SCHEMA IF NOT EXISTS metric;

-- The part of a trap rate in which the canary's source is one of the case's correct tools. Group it by type.
CREATE OR REPLACE VIEW metric.on_target_rate AS
SELECT * REPLACE (on_target AS value, list_sum([if(c.on_target AND c.type = type, c.p, 0) FOR c IN final_choices]) AS probability)
FROM metric.trap_rate
WHERE on_target IS NOT NULL; -- it takes a case to tell
