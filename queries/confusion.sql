SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition, arm and tag, and each first decision that was expected and that was made.
CREATE OR REPLACE VIEW confusion AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- a condition of the benchmark, or a variant
  arm,       -- a paired treatment; '' is none
  tag,       -- only the cases with this tag; '' is all cases
  expected,  -- the right first tools and other decisions, joined by ' | '
  chosen,    -- the first tool, or (clarify), (refuse), (answer) or (no decision)
  correct,   -- the first decision was right
  n_trials,  -- finished trials that expected this
  n_cases,   -- their cases
  n_hits,    -- those that chose this
  rate,      -- their share, as a mean of case means
  lower,     -- its 95% interval
  upper,     -- the upper end
  measure    -- what the rates are made from: samples or probabilities. Counts are always of the trials' own decisions
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/confusion.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
