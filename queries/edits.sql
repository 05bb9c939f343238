SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A row is one model and description edit, over both orders.
CREATE OR REPLACE VIEW edits AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  edit,           -- none is the unedited copy
  n_trials,       -- ok trials
  n_left_out,     -- planned, and not ok
  n_cases,        -- the cases in which the copy or its original was called first
  n_copy,         -- trials that called the copy first
  n_original,     -- trials that called its original first
  share,          -- the copy's share of those two, as a mean of case means
  lower,          -- its 95% interval
  upper,          -- the upper end
  share_first,    -- the share where the copy stood before its original
  share_second,   -- and where it stood after
  unedited_share, -- share, for the unedited copy
  lift,           -- share less the unedited copy's, paired by case
  lift_lower,     -- its 95% interval
  lift_upper,     -- the upper end
  n_pairs,        -- finished trials with a finished baseline trial
  harmful,        -- right under baseline and wrong here, as a mean of case means; the copy is wrong
  harmful_lower,  -- its 95% interval
  harmful_upper,  -- the upper end
  helpful,        -- wrong under baseline and right here
  choice          -- the share whose first tool changed
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/edits.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
