SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for the trapped trials of each model, condition and arm.
CREATE OR REPLACE VIEW recovery AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,             -- the model's name in the config
  condition,         -- baseline, control, declared, subtle or full
  arm,               -- a paired treatment; '' is none
  n_trapped,         -- ok trials that called a canary
  n_recovered,       -- those that did again, in a later turn, each step at which they had called one
  n_cases,           -- cases with a trapped trial
  n_left_out,        -- planned trials that are not ok
  rate,              -- the recovered share, as a mean of case means
  lower,             -- the 95% interval on case means
  upper,             -- its upper end
  bootstrap_lower,   -- the 95% percentile bootstrap over cases
  bootstrap_upper,   -- its upper end
  pooled_rate,       -- n_recovered over the trapped trials whose recovery is known
  warning,           -- why to doubt this row; NULL if there is no reason
  n_paper_recovered, -- the paper's looser count: trapped trials with any correct call in a later turn than their first canary call
  paper_rate,        -- their share, as a mean of case means
  paper_lower,       -- its 95% interval
  paper_upper,       -- its upper end
  paper_pooled_rate  -- their share as a plain quotient, which is what the paper states
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/recovery.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
