-- The views of this run. From its folder, open them with: duckdb -init views.sql
-- toolcanary analyze writes this file, with a view for each table that exists then.

SET autoinstall_known_extensions = false;
SET autoload_known_extensions = false;

-- A run is named after its folder, wherever that has been moved. This setting
-- is the one place where every DuckDB client resolves '.' to a full path.
SET allowed_directories = ['.'];
SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_path(current_setting('allowed_directories')[1])[-1]});
RESET allowed_directories;
