SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition and arm, and each case that must keep or change another's choice.
CREATE OR REPLACE VIEW metamorphic AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  condition,      -- a condition of the benchmark, or a variant
  arm,            -- a paired treatment; '' is none
  case_id,        -- joins cases
  relation,       -- same_as or differs_from
  other_case_id,  -- the case that it names
  n_pairs,        -- seeds and repeats under which both finished
  n_held,         -- those in which the relation held
  trial_id,       -- the case's trial in the first pair that broke it; NULL if none did
  other_trial_id, -- the other case's
  chosen,         -- the first decision of trial_id
  other_chosen    -- that of other_trial_id
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/metamorphic.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
