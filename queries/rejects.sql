SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each record of another program's log that could not be imported.
CREATE OR REPLACE VIEW rejects AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  source,  -- the log, as it was last named
  line,    -- from 1; NULL if the whole file is meant
  reason   -- what is wrong with it
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/rejects.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
