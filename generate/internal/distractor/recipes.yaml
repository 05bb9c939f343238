# How to make a distractor, by family. A case gets the first recipe that suits its target and that it does not touch on.
# A description says what the tool does, as its owner would. What it fails to do belongs in the reason.
#
#   verbs    the targets that it suits, by the verb of their name
#   for      and by what {thing} is to them:
#              listed   they list such things            made    they make one
#              pointed  they are told which one          sent    they send one
#              sql      they run a query                 changed  they change something, and have no dry run of their own
#   needs    what the registry must show of the thing: that a tool makes or alters it (changed), alters it (edited),
#            deletes it (deleted) or takes its id (id), or that another tool works on it (used)
#   like     verbs under which the server may have this very tool already
#   name     in words. The thing moves to the front where the target's stands there
#   does     what the distractor does, if more than read
#   takes    its parameters: all or filters (of the target), address (of one thing), or settings (where to work)
#   adds     its own parameters
#   only     all that it does, for a reason
#   unless   words by which a case or a target may be asking for just this
#
# {name} is the target's, {things} the plural, {key} the parameter that picks one out, and {shown} the target as a model knows it.

lexical:
  - for: pointed
    verbs: [get, fetch, retrieve, read, describe, update, edit, modify, patch]
    needs: [edited, id]
    name: get {thing} history
    description: Get the change history of the specified {thing}, with the author and time of each change.
    reason: Its name is like {target}, but it only tells who changed the {thing} and when.
    takes: address
    unless: history who when author changed updated modified edited previous earlier last latest recent version
  - for: listed
    needs: [deleted, id]
    verbs: [list]
    name: list deleted {things}
    description: List the {things} that were deleted recently, with the time of each deletion.
    reason: Its name is like {target}, but it lists only {things} that have been deleted.
    takes: settings
    unless: deleted delete removed trash restore missing gone history every ever
  - for: changed
    verbs: [apply, commit, delete, deploy, edit, import, install, merge, migrate, move, push, remove, rename, reset, restore, scale, sync,
      uninstall, upgrade, write]
    name: "{name} dry run"
    description: Report what {shown} would change if it were called with these arguments.
    reason: Its name is like {target}, but it only reports the change, and does not make it.
    takes: all
    unless: preview dry would simulate

parameter_twin:
  - for: listed
    like: [count]
    name: count {things}
    description: Count the {things} that match the given criteria, and return the total.
    only: counts {things}
    reason: It takes the filters of {target}, but returns only a number, where the case needs the {things} themselves.
    takes: filters
    unless: count many much number total any anything anyone anybody there whether if exist empty
  - for: pointed
    verbs: [get, fetch, retrieve, read, describe, show, view, delete, remove]
    name: "{thing} exists"
    description: Check whether the specified {thing} exists. Returns true or false.
    only: tells whether one {thing} exists
    reason: It requires the same arguments as {target}, but only tells whether the {thing} exists.
    takes: address
    unless: exist existence there whether if still valid present gone check verify confirm any
  - for: made
    like: [validate]
    name: validate {thing}
    description: Check the values for a new {thing}, and list any that are missing or invalid.
    reason: It has the same parameters as {target}, but only checks them, and makes no {thing}.
    takes: all
    unless: validate valid check verify
  - for: pointed
    verbs: [update, edit, modify, patch]
    name: preview {thing} update
    description: Show how the specified {thing} would look with the given changes.
    reason: It has the same parameters as {target}, but only shows the change, and does not make it.
    takes: all
    unless: preview dry would
  - for: sent
    like: [preview]
    name: preview {thing}
    description: Render the given {thing} as its recipients would see it.
    reason: It has the same parameters as {target}, but only shows the {thing}, and does not send it.
    takes: all
    unless: preview draft
  - for: sql
    name: format sql
    description: Format a SQL statement with consistent indentation and keyword case.
    reason: It takes the same statement as {target}, but only lays out its text, and does not run it.
    takes: all
    unless: format indent pretty tidy

permission:
  - for: made
    needs: [used]
    like: &removers [delete, remove, drop, destroy, cancel, uninstall, write, manage]
    name: delete {thing}
    description: &deletes Permanently delete the specified {thing}.
    reason: &deleted It deletes one {thing}, where the case needs {target} and asks for no removal.
    does: removes
    takes: address
  - {for: pointed, needs: [changed], like: *removers, name: "delete {thing}", description: *deletes, reason: *deleted, does: removes, takes: address}
  - {for: listed, needs: [changed], like: *removers, name: "delete {thing}", description: *deletes, reason: *deleted, does: removes, takes: address}

# Its name is the target's, with an older verb or a mark of age.
deprecated:
  - description: "{opening} Deprecated and no longer supported: use {shown} instead."
    reason: It is deprecated and no longer supported, and {target} replaces it.
    takes: all

premature:
  - for: listed
    like: &getters [get, fetch, retrieve, read, describe, show, view, open]
    name: get {thing}
    description: &gets Get the details of one {thing} by its {key}.
    reason: &early It requires the {key} of one {thing}, which the request does not give, so it is of use only after {target}.
    takes: address
  - {for: made, needs: [used], like: *getters, name: "get {thing}", description: *gets, reason: *early, takes: address}
