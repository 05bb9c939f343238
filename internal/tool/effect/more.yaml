# Verbs that are as often nouns, so that another verb in a name is preferred.
nouns: [run, list, search, query, commit, diff, request, trigger, update, view, count, record, post, patch, set, copy,
  change, return, schedule, book, star, fork, format, export, import, transfer, refund, reply, check, store, archive, estimate,
  open, merge, push, deploy, download, upload, start, reset, checkout, invite]

# Verbs that only tell what a tool does. They stand apart from verbs.yaml, whose every word shapes the names of probes.
reads: [ask, classify, detect, determine, explain, forecast, identify, measure, monitor, ping, preview, recommend, scan,
  simulate, suggest, think, echo, examine, explore, tally, assess, head, peek]
changes: [activate, adjust, allocate, alter, amend, apply, attach, authorize, ban, block, build, charge, clone, comment, configure,
  confirm, deactivate, decrement, deposit, dispatch, duplicate, escalate, exchange, exec, grant, increment, init, initialize, issue,
  join, launch, leave, lock, migrate, mkdir, mute, notify, order, overwrite, pause, pin, place, promote, provision, purchase,
  reassign, rebase, reboot, register, reopen, reorder, reschedule, restore, resume, revert, rollback, rotate, scale, sell, share,
  sign, subscribe, suspend, sync, toggle, undo, unblock, unlock, unpin, upgrade, upsert, withdraw,
  click, drag, fill, navigate, press, resize, swipe, tap]
removes: [abort, destroy, detach, discard, evict, flush, kill, prune, purge, rm, terminate, trash, truncate, unassign, uninstall,
  unlink, unset, unsubscribe, wipe]

# Verbs that change nothing in some of their senses, and the objects that show such a sense.
vague: [add, execute, generate, make, perform, put, request, resolve, run]
inquiries: [search, lookup, read-only, select, calculation, analysis, test, regression, simulation, forecast, random, numbers]
# Verbs that read some objects and change others. With any other object a verb does what "otherwise" says, or is unknown.
senses:
  open:
    reads: [file, folder, directory, document, node, entity, record, entry, item, note, article, report, inbox, attachment, image, log]
    changes: [new, writing, editing, issue, pull, pr, request, ticket, case, incident, dispute, claim, account, position, order, trade,
      session, connection, channel, conversation, port, door, gate, valve]
  evaluate:
    changes: [javascript, js, python, script, command]
    otherwise: reads
  export:
    changes: [file, disk]
    otherwise: reads
  resolve:
    reads: [name, hostname, host, domain, dns, address, url, link, path, library, alias, identifier]
    changes: [issue, ticket, incident, alert, thread, comment, conversation, conflict, dispute]
    otherwise: changes
# Verbs above that are more often nouns.
things: [block, build, charge, comment, commit, deposit, exchange, forecast, head, issue, lock, monitor, order, place, record, request,
  scale, share, sign, click, fill, press, swipe, tap]
# Words that may stand before the verb of a description.
leads: [this, tool, function, use, to, will, can, be, used, lets, allows, you]
