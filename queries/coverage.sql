SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition and arm. The five counts after n_planned add up to it.
CREATE OR REPLACE VIEW coverage AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,            -- the model's name in the config
  condition,        -- as in trials
  arm,              -- a paired treatment; '' is none
  n_planned,        -- trials of the plan, and those finished under earlier plans
  n_ok,             -- trials that count in every rate
  n_format_failure, -- the first reply could not be read
  n_invalid,        -- the first request was refused, overflowed or was cut off
  n_infra,          -- a request failed after its retries
  n_not_run,        -- no attempt yet, and so no row in trials
  origin            -- import or serve, where no plan lists the trials
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/coverage.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
