SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition, arm and tag. Each figure is a mean of case means, over the ok trials that have it.
CREATE OR REPLACE VIEW registry_costs AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,               -- the model's name in the config
  condition,           -- a condition of the benchmark, or a variant
  arm,                 -- a paired treatment; '' is none
  tag,                 -- only the cases with this tag; '' is all cases
  n_trials,            -- ok trials
  n_cases,             -- their cases
  n_with_latency,      -- those that were timed; a cached reply is not
  n_tools,             -- tools offered
  tools_bytes,         -- the size of the tool list, as sent
  first_prompt_tokens, -- the server's count for the first request
  first_latency_ms,    -- the time to the first decision
  latency_lower,       -- its 95% bootstrap interval over cases
  latency_upper,       -- the upper end
  cost,                -- of a trial, by the config's price
  cost_lower,          -- its 95% bootstrap interval over cases
  cost_upper           -- the upper end
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/registry_costs.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
