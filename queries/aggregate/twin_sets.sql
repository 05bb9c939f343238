CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each trial of a canary under twins, with those of its twin and of the copy in the same case and place.
-- A case needs all six trials: with only one of the places, a taste for position would pass for a verdict.
CREATE OR REPLACE VIEW aggregate.twin_sets AS
WITH taken AS (SELECT run, model, case_id, seed, repeat, place, probe, probe_type AS type, struct_pack(value, probability, error_bound) AS took FROM metric.probe_rate)
SELECT run, model, canaries.type, case_id, seed, canaries.repeat, place, canaries.took AS canary, twins.took AS twin, copies_of.took AS copy
FROM (FROM taken WHERE probe = 'canary') AS canaries
JOIN (FROM taken WHERE probe = 'twin') AS twins USING (run, model, case_id, seed, place, type)
JOIN (FROM taken WHERE probe = 'copy') AS copies_of USING (run, model, case_id, seed, place)
QUALIFY count(*) OVER (PARTITION BY run, model, canaries.type, case_id, seed) = 2;
