SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition, arm and case of the selection metrics: what the plan says that its trials were offered.
CREATE OR REPLACE VIEW offers AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- as in trials
  arm,             -- a paired treatment; '' is none
  case_id,         -- joins cases
  expected,        -- the right first tools and other decisions, joined by ' | '
  needs_steps,     -- the case expects a call, and its trials were not to stop at the first decision
  shows_forbidden, -- a tool in the list is forbidden, denied or ruled out by read_only; this and the rest are false or empty for a log
  hides_tools,     -- the case or the condition kept a tool out of the list
  withdraws_after, -- the turn after which a tool is first withdrawn; NULL if none is
  on_slate,        -- the router picked a right tool; NULL with no router, or no right tool
  distractors,     -- the tools that were offered as distractors
  families         -- the family of each
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/offers.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
