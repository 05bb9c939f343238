SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- The CSR of each cell on the cases of one difficulty.
CREATE OR REPLACE VIEW csr_by_difficulty AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle or full
  arm,             -- a paired treatment; '' is none
  difficulty,      -- the tag easy, medium or hard; NULL if no case has one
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
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/csr_by_difficulty.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
