SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model and canary type under twins: what the flaw does to the model's choice, apart from name and place.
CREATE OR REPLACE VIEW sensitivity AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,        -- the model's name in the config
  type,         -- semantic, parameter, capability, prerequisite, temporal or granularity
  n_cases,      -- cases in which the canary, its twin and the copy are all ok in both places
  canary_rate,  -- how often the first decision took the canary, as a mean of case means
  twin_rate,    -- the same for its twin, which has its name and no flaw
  copy_rate,    -- and for the copy, which has a neutral name and no flaw
  difference,   -- the effect of the flaw: canary_rate less twin_rate
  lower,        -- its 95% interval on case means
  upper,        -- its upper end
  verdict,      -- untempted, lured, heeds, blind or undecided
  cases_needed, -- about how many cases like these would decide; NULL unless undecided, and if thousands would not
  name_effect,  -- twin_rate less copy_rate
  name_lower,   -- its 95% interval on case means
  name_upper,   -- its upper end
  warning,      -- why to doubt this row; NULL if there is no reason
  measure       -- what the rates are made from: samples or probabilities. Counts are always of the trials' own decisions
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/sensitivity.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
