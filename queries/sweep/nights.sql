SET VARIABLE sweep = coalesce(getvariable('sweep'), '.');

-- One row for each night of a sweep, pruned or not.
CREATE OR REPLACE VIEW nights AS
SELECT
  night,    -- its name, which is run in the other views
  make_timestamp(epoch_us(started)) AS started, -- in UTC
  status,   -- finished, partial (compared, with work left), unfinished or abandoned
  pinned,   -- its run is never pruned
  pruned,   -- its run is gone, or was given up as lost
  held,     -- the models for which it is no reference, since an alert covers it
  accepted, -- the models whose reference starts anew with it
  failed,   -- the blocking property or bound that does not hold; NULL if all do
  unfinished, -- the models that have trials left on a partial night
  rules     -- the version of the rules that scored it
FROM read_parquet(getvariable('sweep') || '/nights.parquet', hive_partitioning = false);
