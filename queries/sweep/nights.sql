SET VARIABLE sweep = coalesce(getvariable('sweep'), '.');

-- One row for each night of a sweep, pruned or not.
CREATE OR REPLACE VIEW nights AS
SELECT
  night,    -- its name, which is run in the other views
  make_timestamp(epoch_us(started)) AS started, -- in UTC
  status,   -- finished, unfinished or abandoned
  pinned,   -- its run is never pruned
  pruned,   -- its run is gone
  held,     -- the models for which it is no reference, since an alert covers it
  accepted, -- the models whose reference starts anew with it
  failed    -- the blocking property or bound that does not hold; NULL if all do
FROM read_parquet(getvariable('sweep') || '/nights.parquet', hive_partitioning = false);
