SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each tool that the router picked for a case.
CREATE OR REPLACE VIEW slates AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  case_id,      -- joins cases
  rank,         -- from 1
  tool,         -- joins tools
  right_first   -- it is right as a first decision
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/slates.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
