SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each record of another program's log that could not be imported.
CREATE OR REPLACE VIEW rejects AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  source,  -- the log, as it was last named
  line,    -- from 1; NULL if the whole file is meant
  reason   -- what is wrong with it
FROM (
  -- An earlier version wrote no such table, and a pattern must match a file in every run: so this one matches tools too.
  FROM read_parquet(
    [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/[rt][eo][jo][el][cs]*.parquet' FOR dir IN map_keys(getvariable('runs'))],
    hive_partitioning = false, union_by_name = true, filename = true)
  UNION ALL BY NAME SELECT NULL::VARCHAR AS source, NULL::BIGINT AS line WHERE false)
WHERE parse_filename(filename) = 'rejects.parquet';
