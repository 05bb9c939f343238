CREATE SCHEMA IF NOT EXISTS aggregate;

-- Of the trials under twins, those whose first decision went to neither the look-alike nor a right tool.
CREATE OR REPLACE VIEW aggregate.twin_strays AS
SELECT
  run, model, case_id, seed, repeat, probe, probe_type AS type, NOT (value OR coalesce(list_contains(cases.first, first_tool), false)) AS value,
  list_sum([if(c.kind = probe OR list_contains(cases.first, c.tool), 0, c.p) FOR c IN ok_choices]) AS probability, error_bound
FROM metric.probe_rate
JOIN cases USING (run, case_id);
