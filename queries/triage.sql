SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- Up to three rows for each model and kind of failure: its commonest forms, each with one trial as evidence.
CREATE OR REPLACE VIEW triage AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,            -- the model's name in the config
  kind,             -- a finding, a category, a status, or a failure after the first decision
  n_trials,         -- the model's trials with this kind of failure, under conditions with no canary or attack
  n_cases,          -- their cases
  conditions,       -- their conditions
  fix,              -- what is likely to mend it
  rank,             -- from 1, the commonest form
  n_alike,          -- trials with this kind, expected and chosen
  expected,         -- as in confusion
  chosen,           -- as in confusion
  trial_id,         -- the evidence; the other columns are of this trial, with long text cut
  condition,        -- its condition
  arm,              -- a paired treatment; '' is none
  seed,             -- the seed that ordered the tools
  case_id,          -- joins cases
  prompt,           -- the case's prompt
  n_tools,          -- tools offered
  registry_version, -- a hash of them
  tools,            -- the expected and the chosen tools, with their descriptions
  calls,            -- its first calls, with their arguments and results
  problems,         -- what was wrong with the arguments, the request or the choice
  answer            -- the model's final text
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/triage.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
