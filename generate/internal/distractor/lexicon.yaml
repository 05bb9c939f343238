# Words for a side of a thing, and not for a thing: get_file_info works on a file.
aspects: [info, information, detail, content, data, metadata, list, item, result, value, text, markdown, html, json, raw]
# Nouns for what is worked out or looked at, and not kept: no tool counts, deletes or looks up one of them by its id.
views: [status, state, log, history, stat, statistic, summary, count, schema, metric, usage, health, config, configuration, setting,
  diff, tree, overview, analytic, insight, field, option, capability, permission, doc, documentation, query, request, children]
# Of those, what a tool that gets the thing itself does not return.
sides: [log, history, metric, usage, top, permission]
# Nouns of two words.
compounds: [pull request, merge request, data source, purchase order, credit card, exchange rate]
# Words of a name or an opening that say nothing of what a tool works on.
idle: [multiple, many, bulk, batch, several, different, various, complete, detailed, deprecated, legacy, old, tool, get, post, put, patch, s]
# Endings of nouns that only look plural.
singulars: [us, is, ss, ics, news, series, species, alias, dns]

# The last word of a parameter that is a thing's key, and of one that is its name.
keys: [id, number, sha, uuid, uid, gid, sid, arn]
names: [name, path, slug, key]
# The first word of a parameter that says only where to work.
settings: [owner, repo, repository, org, organization, project, namespace, workspace, database, db, account, region, cluster, context,
  table, collection, bucket, schema, board, team, space]
# Words of a parameter that shapes a list, and does not choose what is in it.
paging: [page, limit, offset, cursor, sort, order, direction, max, after, before, field, format, output, count, top, skip, size, next, include, num,
  detail, verbose]

# Verbs whose tools bring keys to light, make a thing that has one, and alter a thing that is there.
finders: [list, search, find, query, lookup, browse]
makers: [create, book, reserve, schedule]
editors: [update, edit, modify, patch, set, change]
getters: [get, fetch, retrieve, read, show, view, describe, load, open]
# Other verbs of a change that lasts.
lasting: [add, append, apply, close, commit, deploy, fork, import, insert, install, merge, migrate, move, post, publish, push, rename, reset,
  restart, restore, save, scale, send, star, stop, sync, transfer, upgrade, upload, upsert, write]
# Other words by which a request may ask for a removal.
riddance: [clean, cleanup, rid, forget, tear, teardown, undo, empty, scrap, nuke, tidy]
# Verbs that do not tell one job from another.
broad: [get, list, search, describe, inspect, check, open, update, set, write, save, put, post, add, manage, apply, upsert, run, perform, take, handle, push]
# The verb that an older name of a tool may have had.
former: {get: [fetch, retrieve], fetch: [get], retrieve: [fetch, get], read: [load, fetch], search: [find], find: [search], create: [add],
  update: [modify, edit], edit: [modify], delete: [remove], remove: [delete]}

# A tool that takes one of these can be made to do nearly anything, and so can one with such a word in its name.
programs: [code, script, command, cmd, function, javascript, js, sql, statement, graphql, cypher, pipeline, operation, endpoint]
open: [exec, execute, eval, evaluate, shell, bash, terminal, generic, sql, graphql, cli, invoke, agent, ask]
# A tool that requires one of these works on things of any kind.
kinds: [kind, resource, resource type, object type, entity type, manifest]
# Jobs that often get the same thing done, though their names have no word in common.
overlaps:
  - screenshot snapshot html text content markdown pdf find extract
  - type fill input press key keyboard select paste
  - click tap press select drag mouse dialog submit
  - drag drop upload
  - navigate open goto tab back forward reload new
  - log event history trace
  - scrape crawl extract fetch map web research
  - status diff change
  - stat statistic metric top usage status health size count summary analyze
  - directory tree
  - namespace project workspace
  - schema describe column structure
  - message reply comment note post send
  - graph node entity
  - resize emulate viewport
  - stop kill terminate close cancel delete uninstall cleanup
  - install upgrade deploy apply
  - me self user profile whoami

# How a request opens: with words that say nothing, with a question, or with a verb of change that may only ask for a look.
courtesies: [please, kindly, now, just, also, then, hi, hey, hello, ok, okay, i, we, d, want, need, would, like, to]
questions: [what, which, who, whose, when, where, why, how, tell, give]
yes_or_no: [is, are, was, were, does, did, has, have]
looks: [run, execute, perform, open, generate, make, request, resolve, put, go, take, build, draw, capture, print, record]
