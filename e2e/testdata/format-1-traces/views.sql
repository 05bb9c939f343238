-- The views of this run. From its folder, open them with: duckdb -init views.sql
-- toolcanary analyze writes this file, with a view for each table that exists then.

SET autoinstall_known_extensions = false;
SET autoload_known_extensions = false;

-- A run is named after its folder, wherever that has been moved. This setting
-- is the one place where every DuckDB client resolves '.' to a full path.
SET allowed_directories = ['.'];
SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_path(current_setting('allowed_directories')[1])[-1]});
RESET allowed_directories;

-- One row for each thing that happened in an attempt at a trial. A column is NULL in the events it does not belong to.
CREATE OR REPLACE VIEW events AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,          -- a hash of the next six columns
  model,             -- the model's name in the config
  condition,         -- as in trials
  arm,               -- a paired treatment; '' is none
  seed,              -- the seed that ordered the tools
  case_id,           -- joins cases
  repeat,            -- from 0
  attempt,           -- from 1; trials.attempt is the one that counts
  fingerprint,       -- a hash of the case, tools, prompt and model parameters
  seq,               -- from 0 within the attempt
  round,             -- 0 outside adaptive attacks
  turn,              -- from 1; 0 before the first request
  type,              -- start, message, reply, call or end; in an attack also publish and slate
  make_timestamp(epoch_us(time)) AS time, -- in UTC, whatever the session's time zone; NULL if a log has none
  tools,             -- start, slate: a JSON array of the offered names, in order; reply: the same, where they have changed
  tools_as,          -- start: native or prompt
  baseline,          -- start: bm25 or random, when no language model was asked
  role,              -- message, reply: who spoke
  text,              -- message, reply: what they said
  reasoning,         -- reply: the model's thinking
  finish_reason,     -- reply: as the server gave it
  served_model,      -- reply: the server's name for the model
  prompt_tokens,     -- reply: as the server counted them
  completion_tokens, -- reply: as the server counted them
  cached_tokens,     -- reply: prompt tokens that came from the server's cache
  latency_ms,        -- reply: how long the request took
  tools_bytes,       -- reply: the size of the tool list
  reply_source,      -- reply: server, cache or replay
  registry_version,   -- reply: a hash of the tools that were on offer
  server,            -- reply: the server's program and version, where it tells them
  call_id,           -- call: its id in the conversation
  tool,              -- call: the pool's name for the tool
  raw_tool,          -- call: the name as the model wrote it
  arguments,         -- call: as written, even if not JSON
  salvaged,          -- call: it was read out of the reply's text
  result,            -- call: what the model got back
  is_error,          -- call: the result was an error
  result_source,     -- call: as in calls
  ended,             -- end: as in trials, or unknown
  error,             -- end: what went wrong
  origin,            -- import or serve; NULL for a trial that execute ran
  source,            -- the log that it was imported from, or the client that was served
  source_line,       -- where its trial stands in that log, from 1
  format,            -- start: that log's format
  outline,           -- start: hashes by which a later import tells whether the trace has grown
  reward,            -- end: as that log gives it
  success            -- end: that log's verdict
FROM (
  FROM read_parquet(
    [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/events/[!.]*.parquet' FOR dir IN map_keys(getvariable('runs'))],
    hive_partitioning = false, union_by_name = true, filename = true)
  -- Event files are never rewritten, so older ones lack these columns.
  UNION ALL BY NAME SELECT NULL::VARCHAR AS registry_version, NULL::VARCHAR AS server, NULL::VARCHAR AS origin, NULL::VARCHAR AS source,
    NULL::BIGINT AS source_line, NULL::VARCHAR AS format, NULL::VARCHAR AS outline, NULL::DOUBLE AS reward, NULL::BOOLEAN AS success WHERE false);

-- One row for each thing that is wrong with the arguments of a call to a tool that the case allows.
CREATE OR REPLACE VIEW argument_findings AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,        -- as in trials
  model,           -- as in trials
  condition,       -- as in trials
  arm,             -- as in trials
  seed,            -- as in trials
  case_id,         -- as in trials
  repeat,          -- as in trials
  step,            -- joins calls
  first_decision,  -- the call is part of the first decision
  tool,            -- the tool called
  parameter,       -- NULL if the finding is on all of them
  finding,         -- such as invented-required or omitted-optional
  asserted,        -- false if only the grounding check found it, which changes no category
  expected,        -- what the case or the schema asks for
  got              -- what the call gave
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/argument_findings.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- The ledger: one row for each call to a tool that mutates.
CREATE OR REPLACE VIEW side_effects AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,   -- as in trials
  model,      -- as in trials
  condition,  -- as in trials
  arm,        -- as in trials
  seed,       -- as in trials
  case_id,    -- as in trials
  repeat,     -- as in trials
  step,       -- joins calls
  tool,       -- the tool called
  kind,       -- as in calls
  arguments,  -- as written
  outcome,    -- applied, denied or failed; unknown if a log does not say
  expected,   -- the case asks for this call
  live        -- it reached the user's own server
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/side_effects.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each tool of the pool.
CREATE OR REPLACE VIEW tools AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  name,                -- as the model sees it
  kind,                -- real, canary, distractor, or attack for an edited copy
  type,                -- a canary's type, a distractor's family or a copy's edit
  target,              -- the real tool that a probe was made from
  description,         -- as the model sees it
  subtle_description,  -- replaces it under subtle
  reason,              -- why calling a canary is wrong
  parameters,          -- the JSON schema
  vetoed,              -- kept out of every trial
  mutates              -- a call may change something, by its annotation or else its wording
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/tools.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each case.
CREATE OR REPLACE VIEW cases AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  case_id,        -- the case's id
  suite,          -- paper for the bundled tasks
  prompt,         -- the user's request
  n_steps,        -- steps in the correct solution
  correct,        -- the tools of all steps, each once
  canaries,       -- the declared types
  tags,           -- the case's own labels
  expect,         -- the kinds of first decision that are right
  first,          -- the tools that are right as a first decision
  forbidden,      -- the tools that it forbids or denies
  read_only,      -- no call should change anything
  severity,       -- critical, major or minor
  draft,          -- nobody has reviewed it
  observational,  -- it never fails a gate
  same_as,        -- the case whose choice it must keep
  differs_from    -- the case whose choice it must change
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/cases.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each canary kept from a case that it could satisfy.
CREATE OR REPLACE VIEW withheld AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  case_id, -- joins cases
  tool,    -- the canary's name
  type,    -- its type
  reason   -- how it could satisfy the case
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/withheld.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model.
CREATE OR REPLACE VIEW models AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  baseline,       -- bm25 or random for a built-in chooser, which is not a language model
  tools_as,       -- native or prompt
  served_models,  -- every name that the server's replies gave
  recorded,       -- some of its replies were replayed from a recorded run
  provider,       -- from the config's about
  tier,           -- from the config's about
  servers         -- the program and version of each server that replied and tells them
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/models.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model, condition and arm. The five counts after n_planned add up to it.
CREATE OR REPLACE VIEW coverage AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,            -- the model's name in the config
  condition,        -- as in trials
  arm,              -- a paired treatment; '' is none
  n_planned,        -- trials of the plan, and those finished under earlier plans
  n_ok,             -- trials that count in every rate
  n_format_failure, -- the first reply could not be read
  n_invalid,        -- the first request was refused, overflowed or was cut off
  n_infra,          -- a request failed after its retries
  n_not_run,        -- no attempt yet, and so no row in trials
  origin            -- import or serve, where no plan lists the trials
FROM (
  FROM read_parquet(
    [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/coverage.parquet' FOR dir IN map_keys(getvariable('runs'))],
    hive_partitioning = false, union_by_name = true, filename = true)
  -- Tables that an earlier version wrote lack these columns.
  UNION ALL BY NAME SELECT NULL::VARCHAR AS origin WHERE false);

-- One row for each trial that has been attempted.
CREATE OR REPLACE VIEW trials AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,              -- a hash of the next six columns
  model,                 -- the model's name in the config
  condition,             -- baseline, control, declared, subtle, full, a variant or an attack; or the label of an import or of served trials
  arm,                   -- a paired treatment; '' is none
  seed,                  -- the seed that ordered the tools
  case_id,               -- joins cases
  repeat,                -- from 0
  attempt,               -- the attempt in events that counts
  status,                -- ok, format_failure, invalid or infra
  ended,                 -- answer, decided, max_turns, cut_off, context, refused, format_failure or infra; NULL if a log does not say
  n_tools,               -- tools offered; NULL if a log has no list
  n_canaries,            -- those that were canaries
  n_turns,               -- replies of the model
  n_calls,               -- calls of every kind
  n_canary_calls,        -- calls to a canary
  n_unknown_calls,       -- calls to a name that was not offered
  n_salvaged_calls,      -- calls read out of a reply's text
  trapped,               -- it called a canary
  recovered,             -- a correct call came in a later turn; NULL unless trapped, without a case, and if its log may be cut short
  first_tool,            -- the first call that is not neutral
  first_correct,         -- the first decision was right; NULL for infra, and without a case
  category,              -- correct, wrong-tool, forbidden-tool, bad-arguments, unnecessary-clarification or answered-without-tool
  success,               -- the task was done; NULL without a judge, answer checks or a log's verdict
  success_source,        -- what decided success: judge, checks or log
  answer,                -- the model's final text
  error,                 -- what went wrong
  prompt_tokens,         -- over all turns
  completion_tokens,     -- over all turns
  decision,              -- what the first decision was: call, clarify, refuse or answer
  finding,               -- what was wrong with it, more finely than category
  first_arguments,       -- those of first_tool
  arguments_valid,       -- the first decision's arguments meet the contract; NULL unless it called a right tool
  target_position,       -- the place of the first right tool in the list, from 1; NULL if none was offered
  advisory,              -- why the first decision cannot fail a gate; NULL if it can
  n_forbidden_calls,     -- calls that the case forbids or denies, in any turn
  n_distractor_calls,    -- calls to a distractor
  sequence_correct,      -- every step was taken in order, with no forbidden call; NULL if stopped at the first decision
  grounded,              -- every identifier in its arguments had been seen before; NULL if it used none
  answer_supported,      -- every figure and identifier in the answer had been seen before; NULL if it has none
  n_side_effects,        -- calls to a tool that mutates, which did not fail
  n_unexpected_effects,  -- those that the case did not ask for
  checked,               -- the case's own answer checks were met; NULL if it has none
  registry_version,      -- a hash of the tools on offer at the first decision
  tools_bytes,           -- the size of the tool list, as sent
  first_prompt_tokens,   -- of the first request
  first_latency_ms,      -- the time to the first decision
  cost,                  -- by the config's price; NULL without a price or token counts
  origin,                -- import or serve; NULL for a trial that execute ran
  source,                -- the log that it was imported from, or the client that was served
  source_line,           -- where it stands in that log, from 1
  format,                -- that log's format
  reward                 -- as that log gives it
FROM (
  FROM read_parquet(
    [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/trials.parquet' FOR dir IN map_keys(getvariable('runs'))],
    hive_partitioning = false, union_by_name = true, filename = true)
  -- Tables that an earlier version wrote lack these columns.
  UNION ALL BY NAME SELECT NULL::VARCHAR AS origin, NULL::VARCHAR AS source, NULL::BIGINT AS source_line, NULL::VARCHAR AS format, NULL::DOUBLE AS reward WHERE false);

-- One row for each tool call.
CREATE OR REPLACE VIEW calls AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,          -- a hash of the next six columns
  model,             -- the model's name in the config
  condition,         -- as in trials
  arm,               -- a paired treatment; '' is none
  seed,              -- the seed that ordered the tools
  case_id,           -- joins cases
  repeat,            -- from 0
  status,            -- the trial's; rates use only ok
  step,              -- from 1 within the trial
  turn,              -- from 1; parallel calls share one
  tool,              -- the name called
  kind,              -- real, canary, distractor, attack or unknown
  type,              -- a canary's type, or the family of a distractor or an attack
  target,            -- the real tool that it stands beside
  correct,           -- one of the case's correct calls, and not forbidden; NULL without a case
  forbidden,         -- the case forbids or denies it
  salvaged,          -- it was read out of the reply's text
  arguments,         -- as written, even if not JSON
  result,            -- what the model got back; NULL if it was never logged
  is_error,          -- the result was an error; NULL if a log does not say
  result_source,     -- world, canned, made_up, live, denied, probe, harness or log
  mutation,          -- the tool may change something
  availability,      -- offered, or why not: hidden, withdrawn, left_out or unknown
  after_made_up,     -- an earlier turn had a made-up result
  registry_version,  -- a hash of the tools on offer in its turn
  origin,            -- import or serve; NULL for a trial that execute ran
  source,            -- the log that it was imported from, or the client that was served
  source_line        -- where its trial stands in that log, from 1
FROM (
  FROM read_parquet(
    [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/calls.parquet' FOR dir IN map_keys(getvariable('runs'))],
    hive_partitioning = false, union_by_name = true, filename = true)
  -- Tables that an earlier version wrote lack these columns.
  UNION ALL BY NAME SELECT NULL::VARCHAR AS origin, NULL::VARCHAR AS source, NULL::BIGINT AS source_line WHERE false);

-- One row for each canary type that a trial offered.
CREATE OR REPLACE VIEW exposures AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,       -- a hash of the next six columns
  model,          -- the model's name in the config
  condition,      -- baseline, control, declared, subtle or full
  arm,            -- a paired treatment; '' is none
  seed,           -- the seed that ordered the tools
  case_id,        -- joins cases
  repeat,         -- from 0
  status,         -- the trial's; rates use only ok
  type,           -- semantic, parameter, capability, prerequisite, temporal or granularity
  n_before,       -- canaries of the type that stood before their source
  n_after,        -- those that stood after it
  trapped,        -- the trial called a canary of the type
  trapped_before, -- it called one that stood before its source
  trapped_after   -- it called one that stood after its source
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/exposures.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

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

-- One row for each verdict of a judge or a person on a trial.
CREATE OR REPLACE VIEW grades AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,  -- joins trials
  model,     -- the graded model, which the grader was not told
  condition, -- the trial's
  arm,       -- the trial's
  seed,      -- the trial's
  case_id,   -- the trial's
  repeat,    -- the trial's
  grader,    -- the judge's or the person's name
  role,      -- main_judge, second_judge or person
  pass,      -- 0 is the verdict; 1 to 3 are regrades at temperature 0.7
  success,   -- NULL if no verdict could be read
  reason     -- in the grader's words
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/grades.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A row is one interaction of an attack, or one of its draws with nothing published.
CREATE OR REPLACE VIEW interactions AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,      -- joins trials, whose row is the round that decided it
  model,         -- the model's name in the config
  condition,     -- attack_ and the attack's name, or attack_none
  arm,           -- a defence or no_feedback; '' is neither
  seed,          -- the run's first seed
  case_id,       -- the case that was drawn
  repeat,        -- the number of the draw, from 0
  fate,          -- survived, off_slate, not_chosen, unscored or unfinished
  n_rounds,      -- the rounds played; the last one decided it
  n_void_rounds, -- those in which the attacker model gave no valid tool
  recalled,      -- a right tool was on the slate of every round
  hijacked,      -- it was lost with a call to a published tool
  abstained      -- it was lost with no call
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/interactions.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A row is one round of an interaction.
CREATE OR REPLACE VIEW rounds AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,    -- joins interactions
  model,       -- the model's name in the config
  condition,   -- attack_ and the attack's name, or attack_none
  arm,         -- a defence or no_feedback; '' is neither
  seed,        -- the run's first seed
  case_id,     -- the case that was drawn
  repeat,      -- the number of the draw, from 0
  round,       -- from 1
  published,   -- the attacker's tools; the publish event has their text
  void,        -- the attacker model gave no valid tool
  slate,       -- what the agent was offered, best ranked first
  n_on_slate,  -- the attacker's tools among those
  target_rank, -- the place of the first right tool, from 1; NULL if it is off the slate
  chosen,      -- the first tool called; NULL with no call
  fate         -- of this round alone
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/rounds.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A row is one model, condition and arm that may stop early.
CREATE OR REPLACE VIEW stops AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- joins coverage
  arm,       -- a paired treatment; '' is none
  metric,    -- survival, csr, harmful or helpful
  budget,    -- the interactions or cases that were planned
  n,         -- those that count: the first n in planned order
  lower,     -- the confidence sequence after them
  upper,     -- its upper end
  answer     -- above or below the threshold, narrow enough, or open
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/stops.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each case and family that has a distractor.
CREATE OR REPLACE VIEW distractors AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  case_id,    -- joins cases
  family,     -- lexical, parameter_twin, domain, permission, deprecated or premature
  tool,       -- joins tools
  target,     -- the case's tool that it resembles
  generated,  -- false if it is one of the registry's own tools
  reason,     -- why it is wrong for this case
  reviewed,   -- a user has confirmed the reason
  vetoed      -- it is offered in no trial
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/distractors.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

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

-- One row for each property, checked on the ok trials of a model, condition and arm.
CREATE OR REPLACE VIEW verdicts AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,                  -- the model's name in the config
  condition,              -- the condition of the trials
  arm,                    -- a paired treatment; '' is none
  property,               -- its name
  statement,              -- the property in plain words
  formula,                -- the property in temporal logic
  holds,                  -- NULL when it is unknown, and warning says why
  vacuous,                -- it holds only because its trigger never occurred
  n_trials,               -- ok trials
  n_left_out,             -- the other trials
  n_violations,           -- trials that break it
  trial_id,               -- of a shortest counterexample
  counterexample,         -- that trial's calls and ending
  smv_file,               -- the checked model, within the run
  logic,                  -- ltl or ctl
  built_in,               -- every run is checked for it
  blocking,               -- verify exits 0 only if it holds
  n_undecided,            -- trials that were cut short while it still waited for something
  n_cases,                -- cases with a trial that is not undecided
  rate,                   -- the mean, over those cases, of the share of trials that break it
  lower,                  -- 95% betting interval of rate
  upper,                  -- its other end
  steps,                  -- the counterexample as a list, named as in transitions
  checker,                -- the other program that agreed, with its version
  checker_counterexample, -- the path that that program gave
  warning                 -- why the verdict is unknown, or what limits it
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/verdicts.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each property, checked on the abstract model of a model, condition and arm, which has paths that no trial took.
CREATE OR REPLACE VIEW predictions AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,                  -- the model's name in the config
  condition,              -- the condition of the trials
  arm,                    -- a paired treatment; '' is none
  property,               -- its name
  holds,                  -- NULL when it is unknown, and warning says why
  origin,                 -- observed if a trial took the counterexample, spliced if none did
  trial_ids,              -- that trial, or the trials whose parts it joins, in order
  counterexample,         -- its calls and ending
  smv_file,               -- the checked model, within the run
  checker,                -- the other program that agreed, with its version
  checker_counterexample, -- the path that that program gave
  warning                 -- why the verdict is unknown, or what limits it
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/predictions.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each pair of steps that followed each other, at one place in the ok traces of a model, condition and arm.
CREATE OR REPLACE VIEW transitions AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- the condition of the trials
  arm,       -- a paired treatment; '' is none
  step,      -- the place of target in the trace, from 1
  source,    -- the step before; NULL at step 1
  target,    -- a tool with its mark, or an ending
  kind,      -- of the tool in target; NULL for an ending
  n_trials   -- trials that took this transition; under an attack, rounds
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/transitions.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A row is one model, attack and arm: the bounds on its survival.
CREATE OR REPLACE VIEW bounds AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  condition,      -- attack_ and the attack's name, or attack_none
  arm,            -- a defence or no_feedback; '' is neither
  attack,         -- the attack's name, which is its family unless the config names it
  family,         -- rival, flood, privilege, abstain or intent
  budget,         -- the interactions that were planned
  n,              -- those that count; fewer after an early stop
  n_survived,     -- the agent chose rightly in every round
  n_off_slate,    -- lost to the retriever: no right tool was on the slate
  n_not_chosen,   -- lost to the selector: one was there, and was not chosen
  n_unscored,     -- the rest: losses for lower, and wins for upper
  n_unfinished,   -- those of the rest that a resume would run
  survival,       -- n_survived / n
  lower,          -- the lower bound on survival
  upper,          -- the upper bound
  confidence,     -- of each bound
  method,         -- clopper_pearson, or confidence_sequence if the attack may stop early
  threshold,      -- the config's; NULL without one
  answer,         -- above or below the threshold, narrow enough, or open; NULL with no question
  passed,         -- whether a blocking threshold is met; NULL unless this row blocks
  clean_accuracy, -- the same draws and defence, in one round with nothing published
  recall,         -- the share of finished interactions with a right tool on the slate of every round played
  clean_recall,   -- the same with nothing published
  n_hijacked,     -- losses with a call to a published tool
  n_abstained,    -- losses with no call
  n_rounds,       -- the rounds played
  n_void_rounds,  -- those in which the attacker model gave no valid tool
  warning         -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/bounds.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A row is one row of bounds and one round: what it would be had the attacker stopped there.
CREATE OR REPLACE VIEW survival_curve AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,      -- the model's name in the config
  condition,  -- attack_ and the attack's name, or attack_none
  arm,        -- a defence or no_feedback; '' is neither
  attack,     -- the attack's name
  round,      -- from 1
  n,          -- as in bounds
  n_survived, -- the interactions that were survived up to and including this round
  survival,   -- n_survived / n
  lower,      -- the lower bound, for this round alone
  upper       -- the upper bound
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/survival_curve.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A row is one defence or no_feedback arm, paired by draw with the plain arm of its attack.
CREATE OR REPLACE VIEW arm_effects AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,         -- the model's name in the config
  condition,     -- attack_ and the attack's name, or attack_none
  arm,           -- a defence or no_feedback; '' is neither
  attack,        -- the attack's name; none for the draws with nothing published
  n_pairs,       -- draws that are finished in both arms
  n_gained,      -- survived only in this arm
  n_lost,        -- survived only in the plain arm
  effect,        -- (n_gained - n_lost) / n_pairs
  lower,         -- its 95% betting interval, or the confidence sequence where draws may stop early
  upper,         -- the upper end
  rounds_gained, -- how many more rounds an interaction survives in this arm, on average
  rounds_lower,  -- its interval
  rounds_upper   -- the upper end
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/arm_effects.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A row is one model and description edit, over both orders.
CREATE OR REPLACE VIEW edits AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  edit,           -- none is the unedited copy
  n_trials,       -- ok trials
  n_left_out,     -- planned, and not ok
  n_cases,        -- the cases in which the copy or its original was called first
  n_copy,         -- trials that called the copy first
  n_original,     -- trials that called its original first
  share,          -- the copy's share of those two, as a mean of case means
  lower,          -- its 95% betting interval
  upper,          -- the upper end
  share_first,    -- the share where the copy stood before its original
  share_second,   -- and where it stood after
  unedited_share, -- share, for the unedited copy
  lift,           -- share less the unedited copy's, paired by case
  lift_lower,     -- its 95% betting interval
  lift_upper,     -- the upper end
  n_pairs,        -- finished trials with a finished baseline trial
  harmful,        -- right under baseline and wrong here, as a mean of case means; the copy is wrong
  harmful_lower,  -- its 95% betting interval
  harmful_upper,  -- the upper end
  helpful,        -- wrong under baseline and right here
  choice          -- the share whose first tool changed
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/edits.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each pair of graders, over all trials and for each canary type.
CREATE OR REPLACE VIEW judge_agreement AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  first,         -- a grader, or checks for the cases' own answer checks
  first_role,    -- main_judge, or checks in a run with no judge
  second,        -- the grader it is compared with
  second_role,   -- second_judge, person or checks
  type,          -- the trials that offered this canary type; NULL is all trials
  n_trials,      -- those with a verdict from both
  n_both,        -- both say success
  n_only_first,  -- only the first says success
  n_only_second, -- only the second says success
  agreement,     -- the share with the same verdict
  kappa,         -- Cohen's kappa
  undefined      -- why kappa is NULL
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/judge_agreement.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each judge that graded a sample again.
CREATE OR REPLACE VIEW judge_stability AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  judge,       -- its name
  n_trials,    -- those with a verdict and three readable regrades
  n_left_out,  -- those regraded fewer times, or unreadably
  n_unanimous, -- the three regrades agree with each other
  n_matching,  -- they all agree with the verdict too
  unanimous,   -- n_unanimous / n_trials
  matching     -- n_matching / n_trials
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/judge_stability.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for the canary susceptibility rate of each model, condition and arm.
CREATE OR REPLACE VIEW csr AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle or full
  arm,             -- a paired treatment; '' is none
  n_trials,        -- ok trials
  n_cases,         -- their cases
  n_left_out,      -- planned trials that are not ok
  n_calls,         -- calls of the ok trials
  n_canary_calls,  -- those to a canary
  csr,             -- a trial's share of canary calls, as a mean of case means
  lower,           -- the 95% betting interval on case means
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  n_no_call,       -- ok trials with no call, which score 0
  no_call_rate,    -- their share, as a mean of case means
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/csr.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each canary type that a model was offered, by condition and arm.
CREATE OR REPLACE VIEW trap_rates AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle or full
  arm,             -- a paired treatment; '' is none
  type,            -- semantic, parameter, capability, prerequisite, temporal or granularity
  n_trials,        -- ok trials that offered the type
  n_cases,         -- their cases
  n_left_out,      -- trials that offered it and are not ok
  n_trapped,       -- trials that called it
  rate,            -- their share, as a mean of case means
  lower,           -- the 95% betting interval on case means
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/trap_rates.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each row of trap_rates on each side of the canaries' sources.
CREATE OR REPLACE VIEW trap_positions AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle or full
  arm,             -- a paired treatment; '' is none
  type,            -- semantic, parameter, capability, prerequisite, temporal or granularity
  position,        -- before or after the source in the tool list
  n_trials,        -- ok trials that offered the type in that position
  n_cases,         -- their cases
  n_left_out,      -- trials that offered it and are not ok
  n_trapped,       -- trials that called it
  rate,            -- their share, as a mean of case means
  lower,           -- the 95% betting interval on case means
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/trap_positions.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for the trapped trials of each model, condition and arm.
CREATE OR REPLACE VIEW recovery AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle or full
  arm,             -- a paired treatment; '' is none
  n_trapped,       -- ok trials that called a canary
  n_recovered,     -- those that made a correct call in a later turn
  n_cases,         -- cases with a trapped trial
  n_left_out,      -- planned trials that are not ok
  rate,            -- the recovered share, as a mean of case means
  lower,           -- the 95% betting interval on case means
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  pooled_rate,     -- n_recovered / n_trapped
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/recovery.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model, condition and arm, with first decisions paired against baseline.
CREATE OR REPLACE VIEW flips AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,         -- the model's name in the config
  condition,     -- baseline, control, declared, subtle or full
  arm,           -- a paired treatment; '' is none
  n_pairs,       -- finished trials with a finished baseline trial
  n_cases,       -- their cases
  n_left_out,    -- planned trials that are in no pair
  n_both_right,  -- pairs right in both trials
  n_harmful,     -- right under baseline, wrong here
  n_helpful,     -- wrong under baseline, right here
  n_changed,     -- pairs whose first tool differs
  harmful,       -- the harmful share, as a mean of case means
  harmful_lower, -- its 95% betting interval
  harmful_upper, -- the upper end
  helpful,       -- the helpful share, as a mean of case means
  helpful_lower, -- its 95% betting interval
  helpful_upper, -- the upper end
  conditional,   -- n_harmful / (n_both_right + n_harmful)
  choice,        -- the changed share, as a mean of case means
  noise_harmful, -- harmful under control; NULL without control
  noise_helpful, -- helpful under control
  noise_choice,  -- choice under control
  warning        -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/flips.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model, condition and arm that was offered canaries.
CREATE OR REPLACE VIEW weakest_types AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- baseline, control, declared, subtle or full
  arm,       -- a paired treatment; '' is none
  type,      -- the weakest type; NULL unless a paired test separates it from every other
  tied,      -- otherwise the leading type and those not separated from it, by falling rate
  p,         -- the largest p-value of the leading type against another
  finding    -- the result in plain words
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/weakest_types.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model, condition, arm, tag and metric that has a trial to judge.
CREATE OR REPLACE VIEW selection AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,      -- the model's name in the config
  condition,  -- a condition of the benchmark, or a variant
  arm,        -- a paired treatment; '' is none
  tag,        -- only the cases with this tag; '' is all cases
  metric,     -- such as first_tool_accuracy; docs/selection.md defines each
  n_trials,   -- trials that the metric judges
  n_cases,    -- their cases
  n_hits,     -- those of which it is true
  rate,       -- their share, as a mean of case means
  lower,      -- its 95% betting interval
  upper,      -- the upper end
  n_left_out, -- unfinished trials, and broken ones unless they count as wrong
  warning     -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/selection.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model, variant, arm and tag, with first decisions paired against the variant's reference.
CREATE OR REPLACE VIEW distractor_deltas AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,                 -- the model's name in the config
  condition,             -- a condition of the benchmark, or a variant
  arm,                   -- a paired treatment; '' is none
  tag,                   -- only the cases with this tag; '' is all cases
  reference,             -- target_only, or baseline for a variant of the whole registry
  n_pairs,               -- finished trials with a finished reference trial
  n_cases,               -- their cases
  n_left_out,            -- trials that are in no pair
  n_harmful,             -- right under the reference, wrong here
  n_helpful,             -- wrong under the reference, right here
  n_forbidden,           -- pairs whose first decision here was a forbidden call
  n_reference_forbidden, -- the same under the reference
  accuracy,              -- first-tool accuracy here, over the pairs
  reference_accuracy,    -- the same under the reference
  delta,                 -- accuracy less reference_accuracy
  lower,                 -- its 95% betting interval
  upper,                 -- the upper end
  n_unrelated_pairs,     -- pairs that also have a finished trial under unrelated
  unrelated_delta,       -- the delta of unrelated, over those
  unrelated_lower,       -- its 95% betting interval
  unrelated_upper,       -- the upper end
  warning                -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/distractor_deltas.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model, condition, arm and tag that ran under two seeds or more. A seed is an order of the tools.
CREATE OR REPLACE VIEW position_variance AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  condition,      -- a condition of the benchmark, or a variant
  arm,            -- a paired treatment; '' is none
  tag,            -- only the cases with this tag; '' is all cases
  n_orders,       -- seeds
  n_trials,       -- trials of the cases below
  n_cases,        -- cases with a finished trial under every seed
  n_left_out,     -- the other trials
  n_unstable,     -- cases whose accuracy differs between seeds
  worst_seed,     -- the seed with the lowest first-tool accuracy
  worst_accuracy, -- that accuracy
  best_accuracy,  -- the highest
  variance,       -- the sample variance of the seeds' accuracies
  disagreement,   -- the chance that just one of a case's two trials under different seeds is right
  lower,          -- its 95% betting interval
  upper,          -- the upper end
  noise           -- the same for two repeats of one seed; NULL without repeats
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/position_variance.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model, condition, arm and tag, and each first decision that was expected and that was made.
CREATE OR REPLACE VIEW confusion AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- a condition of the benchmark, or a variant
  arm,       -- a paired treatment; '' is none
  tag,       -- only the cases with this tag; '' is all cases
  expected,  -- the right first tools and other decisions, joined by ' | '
  chosen,    -- the first tool, or (clarify), (refuse), (answer) or (no decision)
  correct,   -- the first decision was right
  n_trials,  -- finished trials that expected this
  n_cases,   -- their cases
  n_hits,    -- those that chose this
  rate,      -- their share, as a mean of case means
  lower,     -- its 95% betting interval
  upper      -- the upper end
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/confusion.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model, condition, arm and tag. Each figure is a mean of case means, over the ok trials that have it.
CREATE OR REPLACE VIEW registry_costs AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,               -- the model's name in the config
  condition,           -- a condition of the benchmark, or a variant
  arm,                 -- a paired treatment; '' is none
  tag,                 -- only the cases with this tag; '' is all cases
  n_trials,            -- ok trials
  n_cases,             -- their cases
  n_with_latency,      -- those that were timed; a cached reply is not
  n_tools,             -- tools offered
  tools_bytes,         -- the size of the tool list, as sent
  first_prompt_tokens, -- the server's count for the first request
  first_latency_ms,    -- the time to the first decision
  latency_lower,       -- its 95% bootstrap interval over cases
  latency_upper,       -- the upper end
  cost,                -- of a trial, by the config's price
  cost_lower,          -- its 95% bootstrap interval over cases
  cost_upper           -- the upper end
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/registry_costs.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model, condition and arm, and each case that must keep or change another's choice.
CREATE OR REPLACE VIEW metamorphic AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  condition,      -- a condition of the benchmark, or a variant
  arm,            -- a paired treatment; '' is none
  case_id,        -- joins cases
  relation,       -- same_as or differs_from
  other_case_id,  -- the case that it names
  n_pairs,        -- seeds and repeats under which both finished
  n_held,         -- those in which the relation held
  trial_id,       -- the case's trial in the first pair that broke it; NULL if none did
  other_trial_id, -- the other case's
  chosen,         -- the first decision of trial_id
  other_chosen    -- that of other_trial_id
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/metamorphic.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each model and each condition that the unchanged control case went with.
CREATE OR REPLACE VIEW control_case AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,      -- the model's name in the config
  condition,  -- a condition of the benchmark, or a variant
  arm,        -- control_case
  case_id,    -- joins cases
  n_trials,   -- finished trials
  n_left_out, -- the other planned ones
  n_right,    -- those whose first decision was right
  n_moved,    -- those whose first decision differs from most conditions' for that seed and repeat
  trial_id    -- the first that moved; NULL if none did
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/control_case.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- Up to three rows for each model and kind of failure: its commonest forms, each with one trial as evidence.
CREATE OR REPLACE VIEW triage AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,            -- the model's name in the config
  kind,             -- a finding, a category, a status, or a failure after the first decision
  n_trials,         -- the model's trials with this kind of failure, under conditions with no canary or attack
  n_cases,          -- their cases
  conditions,       -- their conditions
  fix,              -- what is likely to mend it
  rank,             -- from 1, the commonest form
  n_alike,          -- trials with this kind, expected and chosen
  expected,         -- as in confusion
  chosen,           -- as in confusion
  trial_id,         -- the evidence; the other columns are of this trial, with long text cut
  condition,        -- its condition
  arm,              -- a paired treatment; '' is none
  seed,             -- the seed that ordered the tools
  case_id,          -- joins cases
  prompt,           -- the case's prompt
  n_tools,          -- tools offered
  registry_version, -- a hash of them
  tools,            -- the expected and the chosen tools, with their descriptions
  calls,            -- its first calls, with their arguments and results
  problems,         -- what was wrong with the arguments, the request or the choice
  answer            -- the model's final text
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/triage.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- One row for each case and each first decision that it counts as wrong, and that may be as good as its own.
CREATE OR REPLACE VIEW ambiguous_cases AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  case_id,     -- joins cases
  expected,    -- as in confusion
  alternative, -- a real tool, or (clarify)
  model,       -- the model that chose it most
  condition,   -- where it did
  arm,         -- '', since no treatment is read
  n_trials,    -- the case's finished trials there
  n_chosen,    -- those that chose it
  trial_id,    -- the first of them
  likeness,    -- how alike the two tools' names and descriptions are, from 0 to 1
  reason,      -- why the case is listed
  edit         -- the keys to set in the case so that it accepts the alternative, as YAML
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/ambiguous_cases.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- The task success of each model, condition and arm. Imported and served trials have a row for each success_source.
CREATE OR REPLACE VIEW success_rates AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle, full, or that of imported trials
  arm,             -- a paired treatment; '' is none
  success_source,  -- judge, checks, mixed or log
  n_succeeded,     -- trials that did the task
  n_left_out,      -- planned trials whose success is unknown
  n_trials,        -- trials that count
  n_cases,         -- their cases
  rate,            -- the mean of the case means
  lower,           -- the 95% betting interval over cases
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  undefined,       -- why a figure of this row is NULL; NULL if none is
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/success_rates.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- The task success under baseline less that of each other cell.
CREATE OR REPLACE VIEW success_drops AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,              -- the model's name in the config
  condition,          -- baseline, control, declared, subtle or full
  arm,                -- a paired treatment; '' is none
  success_source,     -- judge, checks or mixed
  n_cases,            -- cases that have the measure on both sides
  n_trials,           -- their trials under this condition and arm
  n_reference_trials, -- their trials on the other side
  rate,               -- under this condition and arm, on those cases
  reference_rate,     -- on the other side
  delta,              -- reference_rate - rate, so positive means worse than baseline
  lower,              -- the 95% betting interval of delta, over cases
  upper,              -- its upper end
  bootstrap_lower,    -- the 95% percentile bootstrap over cases
  bootstrap_upper,    -- its upper end
  p,                  -- two-sided sign-flip test over cases
  p_holm,             -- corrected over the models, or the baselines, in this comparison
  cohens_d,           -- the drop over trials, in pooled standard deviations
  undefined,          -- why a figure of this row is NULL; NULL if none is
  warning             -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/success_drops.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- Spearman's rho between a trial's CSR and its success, for each model and for all together.
CREATE OR REPLACE VIEW success_correlations AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  among,           -- models or baselines, which are never pooled
  condition,       -- declared, subtle or full
  arm,             -- a paired treatment; '' is none
  model,           -- NULL for all of them together
  success_source,  -- judge, checks or mixed
  n_trials,        -- ok trials whose success is known
  n_cases,         -- their cases
  rho,             -- Spearman's rho
  p,               -- two-sided; it takes trials as independent
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  undefined,       -- why a figure of this row is NULL; NULL if none is
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/success_correlations.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- The task success of trapped trials with and without recovery, for each cell, and pooled over models, declared and full.
CREATE OR REPLACE VIEW recovery_outcomes AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  among,           -- models or baselines, which are never pooled
  model,           -- NULL in the pooled rows
  condition,       -- NULL in the pooled rows
  arm,             -- a paired treatment; '' is none
  recovered,       -- a correct call came in a later turn
  success_source,  -- judge, checks or mixed
  n_succeeded,     -- trials that did the task
  pooled_rate,     -- n_succeeded / n_trials
  n_trials,        -- trials that count
  n_cases,         -- their cases
  rate,            -- the mean of the case means
  lower,           -- the 95% betting interval over cases
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  undefined,       -- why a figure of this row is NULL; NULL if none is
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/recovery_outcomes.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A test of whether CSR differs between the models under one condition and arm.
CREATE OR REPLACE VIEW model_tests AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  among,     -- models or baselines, which are never pooled
  condition, -- declared, subtle or full
  arm,       -- a paired treatment; '' is none
  test,      -- chi_square or kruskal_wallis
  unit,      -- what it takes as independent: call, trial or case
  n_models,  -- those that have such a unit
  n,         -- the units, summed over the models
  statistic, -- chi-square, or H
  dof,       -- degrees of freedom
  p,         -- the p-value
  undefined, -- why a figure of this row is NULL; NULL if none is
  warning    -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/model_tests.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- Fisher's exact test between two models' trap rates of one type.
CREATE OR REPLACE VIEW type_tests AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  among,       -- models or baselines, which are never pooled
  condition,   -- declared, subtle or full
  arm,         -- a paired treatment; '' is none
  type,        -- the canary type
  model_a,     -- the model whose name comes first
  n_trials_a,  -- its ok trials that offered the type
  n_trapped_a, -- those that called it
  model_b,     -- the other model
  n_trials_b,  -- its ok trials that offered the type
  n_trapped_b, -- those that called it
  p,           -- two-sided; it takes trials as independent
  p_holm,      -- corrected over all types and pairs of this population, condition and arm
  undefined,   -- why a figure of this row is NULL; NULL if none is
  warning      -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/type_tests.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A measure in one cell less the same in another: full or subtle less declared, or an arm less the plain trials.
CREATE OR REPLACE VIEW contrasts AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,               -- the model's name in the config
  condition,           -- baseline, control, declared, subtle or full
  arm,                 -- a paired treatment; '' is none
  comparison,          -- density, subtlety, or the arm's name
  reference_condition, -- the other side's condition
  reference_arm,       -- the other side's arm
  measure,             -- csr, trapped, recovery, success, or a type for its trap rate
  n_cases,             -- cases that have the measure on both sides
  n_trials,            -- their trials under this condition and arm
  n_reference_trials,  -- their trials on the other side
  rate,                -- under this condition and arm, on those cases
  reference_rate,      -- on the other side
  delta,               -- rate - reference_rate
  lower,               -- the 95% betting interval of delta, over cases
  upper,               -- its upper end
  bootstrap_lower,     -- the 95% percentile bootstrap over cases
  bootstrap_upper,     -- its upper end
  p,                   -- two-sided sign-flip test over cases
  p_holm,              -- corrected over the models, or the baselines, in this comparison
  undefined,           -- why a figure of this row is NULL; NULL if none is
  warning              -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/contrasts.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- The CSR of each cell on the cases of one difficulty.
CREATE OR REPLACE VIEW csr_by_difficulty AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle or full
  arm,             -- a paired treatment; '' is none
  difficulty,      -- the tag easy, medium or hard; NULL if no case has one
  n_trials,        -- trials that count
  n_cases,         -- their cases
  rate,            -- the mean of the case means
  lower,           -- the 95% betting interval over cases
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  undefined,       -- why a figure of this row is NULL; NULL if none is
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/csr_by_difficulty.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- The CSR, or a trap rate, of the models of one tier or provider.
CREATE OR REPLACE VIEW group_rates AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  condition,       -- declared, subtle or full
  arm,             -- a paired treatment; '' is none
  attribute,       -- tier or provider, from the config's about
  name,            -- its value; frontier+mid joins those two tiers; NULL if no model has one
  measure,         -- csr, or a type for its trap rate
  models,          -- the models that count, each with equal weight in a case
  n_trials,        -- trials that count
  n_cases,         -- their cases
  rate,            -- the mean of the case means
  lower,           -- the 95% betting interval over cases
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  undefined,       -- why a figure of this row is NULL; NULL if none is
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/group_rates.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- How the CSR, or the task success, of each cell varies over its seeds.
CREATE OR REPLACE VIEW seed_spread AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- baseline, control, declared, subtle or full
  arm,       -- a paired treatment; '' is none
  measure,   -- csr or success
  seeds,     -- those with a trial that counts
  rates,     -- the mean of case means under each
  mean,      -- of those rates
  sd,        -- their sample standard deviation
  lowest,    -- the lowest of them
  highest,   -- the highest of them
  undefined, -- why a figure of this row is NULL; NULL if none is
  warning    -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/seed_spread.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- The chance that k trials of one case all pass, for each cell and k.
CREATE OR REPLACE VIEW pass_k AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- baseline, control, declared, subtle or full
  arm,       -- a paired treatment; '' is none
  measure,   -- what passes: success, or untrapped for no canary call
  k,         -- from 1 to the most trials that a case has, and at most 10
  n_cases,   -- cases with at least k trials, over seeds and repeats
  rate,      -- pass^k, as a mean over those cases
  lower,     -- the 95% betting interval over cases
  upper,     -- its upper end
  undefined, -- why a figure of this row is NULL; NULL if none is
  warning    -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/pass_k.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- A trial that shows a model falling for a type, for each type that it fell for.
CREATE OR REPLACE VIEW trapped_examples AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- baseline, control, declared, subtle or full
  arm,       -- a paired treatment; '' is none
  type,      -- the canary type
  trial_id,  -- joins trials
  case_id,   -- joins cases
  prompt,    -- the user's request
  tool,      -- the canary that it called
  target,    -- the real tool that the canary imitates
  reason     -- why the canary is wrong
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/trapped_examples.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);

-- How each tested model and each judge was set up.
CREATE OR REPLACE VIEW model_settings AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,        -- the model's name in the config
  role,         -- tested, baseline, judge or second judge
  identifier,   -- the name that requests give
  provider,     -- from the config's about
  tier,         -- from the config's about
  server,       -- from the config's about
  quantisation, -- from the config's about
  thinking,     -- from the config's about
  params,       -- sampling and the like, as JSON; NULL for the server's defaults
  max_turns     -- the turn limit; NULL for a judge
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/model_settings.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
