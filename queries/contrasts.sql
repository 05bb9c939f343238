SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A measure in one cell less the same in another: full or subtle less declared, or an arm less the plain trials.
CREATE OR REPLACE VIEW contrasts AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,               -- the model's name in the config
  condition,           -- baseline, control, declared, subtle or full
  arm,                 -- a paired treatment; '' is none
  comparison,          -- density, subtlety, or the arm's name
  reference_condition, -- the other side's condition
  reference_arm,       -- the other side's arm
  measure,             -- csr, trapped, recovery, paper_recovery, success, or a type for its trap rate
  n_cases,             -- cases that have the measure on both sides
  n_trials,            -- their trials under this condition and arm
  n_reference_trials,  -- their trials on the other side
  rate,                -- under this condition and arm, on those cases
  reference_rate,      -- on the other side
  delta,               -- rate - reference_rate
  lower,               -- the 95% interval of delta, over cases
  upper,               -- its upper end
  bootstrap_lower,     -- the 95% percentile bootstrap over cases
  bootstrap_upper,     -- its upper end
  p,                   -- two-sided sign-flip test over cases
  p_holm,              -- corrected over the models, or the baselines, in this comparison
  undefined,           -- why a figure of this row is NULL; NULL if none is
  warning              -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/contrasts.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
