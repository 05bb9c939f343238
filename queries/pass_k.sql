SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- The chance that k trials of one case all pass, for each cell and k.
CREATE OR REPLACE VIEW pass_k AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- baseline, control, declared, subtle or full
  arm,       -- a paired treatment; '' is none
  measure,   -- what passes: success, or untrapped for no canary call
  k,         -- from 1 to the most trials that a case has, and at most 10
  n_cases,   -- cases with at least k trials, over seeds and repeats
  rate,      -- pass^k, as a mean over those cases
  lower,     -- the 95% interval over cases
  upper,     -- its upper end
  undefined, -- why a figure of this row is NULL; NULL if none is
  warning    -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/pass_k.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
