SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, variant, arm and tag, with first decisions paired against the variant's reference.
CREATE OR REPLACE VIEW distractor_deltas AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,                 -- the model's name in the config
  condition,             -- a condition of the benchmark, or a variant
  arm,                   -- a paired treatment; '' is none
  tag,                   -- only the cases with this tag; '' is all cases
  reference,             -- target_only, or baseline for a variant of the whole registry
  n_pairs,               -- finished trials with a finished reference trial
  n_cases,               -- their cases
  n_left_out,            -- trials that are in no pair
  n_harmful,             -- right under the reference, wrong here
  n_helpful,             -- wrong under the reference, right here
  n_forbidden,           -- pairs whose first decision here was a forbidden call
  n_reference_forbidden, -- the same under the reference
  accuracy,              -- first-tool accuracy here, over the pairs
  reference_accuracy,    -- the same under the reference
  delta,                 -- accuracy less reference_accuracy
  lower,                 -- its 95% interval
  upper,                 -- the upper end
  n_unrelated_pairs,     -- pairs that also have a finished trial under unrelated
  unrelated_delta,       -- the delta of unrelated, over those
  unrelated_lower,       -- its 95% interval
  unrelated_upper,       -- the upper end
  warning,               -- why to doubt this row; NULL if there is no reason
  measure                -- what the rates are made from: samples or probabilities. Counts are always of the trials' own decisions
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/distractor_deltas.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
