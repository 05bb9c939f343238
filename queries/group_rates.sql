SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- The CSR, or a trap rate, of the models of one tier or provider.
CREATE OR REPLACE VIEW group_rates AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  condition,       -- declared, subtle or full
  arm,             -- a paired treatment; '' is none
  attribute,       -- tier or provider, from the config's about
  name,            -- its value; frontier+mid joins those two tiers; NULL if no model has one
  measure,         -- csr, or a type for its trap rate
  models,          -- the models that count, each with equal weight in a case
  n_trials,        -- trials that count
  n_cases,         -- their cases
  rate,            -- the mean of the case means
  lower,           -- the 95% interval over cases
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  undefined,       -- why a figure of this row is NULL; NULL if none is
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/group_rates.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
