SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model.
CREATE OR REPLACE VIEW models AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  baseline,       -- bm25 or random for a built-in chooser, which is not a language model
  tools_as,       -- native, prompt, or mcp for an agent
  served_models,  -- every name that the server's replies gave
  recorded,       -- some of its replies were replayed from a recorded run
  provider,       -- from the config's about
  tier,           -- from the config's about
  servers,        -- the program and version of each server that replied and tells them
  n_failed_after_probe, -- an agent's trials with an attempt that called a probe and was left unfinished; no rate holds that attempt
  addresses,      -- those that its trials were sent to, if there was more than one
  measure         -- how its first decisions were read: samples or probabilities
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/models.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
