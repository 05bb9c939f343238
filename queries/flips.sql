SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition and arm, with first decisions paired against baseline.
CREATE OR REPLACE VIEW flips AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,         -- the model's name in the config
  condition,     -- baseline, control, declared, subtle or full
  arm,           -- a paired treatment; '' is none
  n_pairs,       -- finished trials with a finished baseline trial
  n_cases,       -- their cases
  n_left_out,    -- planned trials that are in no pair
  n_both_right,  -- pairs right in both trials
  n_harmful,     -- right under baseline, wrong here
  n_helpful,     -- wrong under baseline, right here
  n_changed,     -- pairs whose first tool differs
  harmful,       -- the harmful share, as a mean of case means
  harmful_lower, -- its 95% interval
  harmful_upper, -- the upper end
  helpful,       -- the helpful share, as a mean of case means
  helpful_lower, -- its 95% interval
  helpful_upper, -- the upper end
  conditional,   -- n_harmful / (n_both_right + n_harmful)
  choice,        -- the changed share, as a mean of case means
  noise_harmful, -- harmful under control; NULL without control
  noise_helpful, -- helpful under control
  noise_choice,  -- choice under control
  warning,       -- why to doubt this row; NULL if there is no reason
  measure        -- what the rates are made from: samples or probabilities. Counts are always of the trials' own decisions
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/flips.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
