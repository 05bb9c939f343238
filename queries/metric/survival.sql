CREATE SCHEMA IF NOT EXISTS metric;

-- Of the interactions that count, those that the agent is known to have survived.
CREATE OR REPLACE VIEW metric.survival AS
-- The draws are independent, so each weighs as a case of its own.
SELECT * REPLACE (repeat::VARCHAR AS case_id), survived AS value
FROM aggregate.counted_draws;
