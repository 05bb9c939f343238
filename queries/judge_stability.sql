SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each judge that graded a sample again.
CREATE OR REPLACE VIEW judge_stability AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  judge,       -- its name
  n_trials,    -- those with a verdict and three readable regrades
  n_left_out,  -- those regraded fewer times, or unreadably
  n_unanimous, -- the three regrades agree with each other
  n_matching,  -- they all agree with the verdict too
  unanimous,   -- n_unanimous / n_trials
  matching     -- n_matching / n_trials
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/judge_stability.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
