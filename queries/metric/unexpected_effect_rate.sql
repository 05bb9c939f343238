CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials, those in which a call changed something that the case did not ask for.
-- It is unknown where none did for certain, and one went to a tool of unknown effect.
CREATE OR REPLACE VIEW metric.unexpected_effect_rate AS
SELECT * REPLACE (n_unexpected_effects > 0 OR misstep.changed_unasked IS TRUE AS value, NULL::DOUBLE AS probability)
FROM metric.first_tool_accuracy
LEFT JOIN aggregate.missteps AS misstep USING (run, trial_id)
WHERE status = 'ok';
