SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each canary kept from a case: it could satisfy the case, or its type makes no sense for a tool that the case needs.
CREATE OR REPLACE VIEW withheld AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  case_id, -- joins cases
  tool,    -- the canary's name
  type,    -- its type
  reason   -- why it is withheld
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/withheld.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
