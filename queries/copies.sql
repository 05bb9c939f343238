SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each description edit and each case that is offered an edited copy.
CREATE OR REPLACE VIEW copies AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  condition, -- edit_ and the edit's name
  case_id,   -- joins cases
  copy,      -- the copy's name
  original   -- the case's tool that it copies
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/copies.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
