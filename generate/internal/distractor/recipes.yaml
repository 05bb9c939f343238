# How to make a distractor, by family. A case gets the first recipe that suits its target and that it does not touch on.
#
#   actions, verbs  the targets that it suits: by what they do, and by the verb of their name
#   located         it suits only a target that is told which thing to work on
#   pointed         it suits only a target that requires nothing more than that
#   names           best first, in words; {synonym} is the target's name with another verb
#   does            what the distractor does, if more than read
#   takes           which of the target's parameters it has: all, required or locators
#   adds            its own parameters
#   unless          words by which a case or a target may be asking for just this
#
# For list_pull_requests, {name} is "list pull requests", {verb} "list", {subject} "pull requests",
# {one} "pull request" and {head} its last noun. {shown} is the target as a model knows it,
# and {located} the thing that a call names. {given} is " with these arguments", if it has any.

lexical:
  - actions: [reads]
    verbs: [list, search, find, query, browse]
    names: ["{verb} {one} filters", "{verb} saved {one} filters", "{name} filters"]
    description: "{Verb} the saved {one} filters of this account. Returns the name and criteria of each filter, not the records that it matches."
    reason: Its name is like {target}, but it returns saved filters, not {subject}.
    unless: filter saved criteria
  - actions: [reads]
    verbs: [get, fetch, retrieve, read, show, view, load, lookup]
    names: ["{verb} {one} settings", "{name} settings", "{name} preferences"]
    description: "{Verb} this account's {one} settings, such as defaults and display options. Returns configuration only."
    reason: Its name is like {target}, but it returns an account's settings, not the {subject}.
    unless: setting preference configuration config option default
  - actions: [changes, removes]
    verbs: [create, add, write, save, update, edit, modify, delete, remove]
    names: ["{verb} {one} template", "{name} template", "{name} preset"]
    description: "{Verb} a reusable {one} template. Only the template library is affected."
    reason: Its name is like {target}, but it works on a template, and leaves the {subject} alone.
    does: changes
    adds: {template name: Name of the template}
    unless: template preset reusable
  - names: ["{name} history", "{name} activity"]
    description: List the earlier {one} operations of this account, with the time and duration of each. Starts no new one, and returns none of their output.
    reason: Its name is like {target}, but it only lists when earlier calls were made.
    unless: history earlier previous past log activity audit
  - names: ["{name} stats", "{name} usage"]
    description: Count how often this account has used the {one} feature this month. Returns usage figures only.
    reason: Its name is like {target}, but it only counts how often that was used.
    unless: usage stats often

parameter_twin:
  - pointed: true
    names: ["audit {located} access", "trace {located} access", "report {located} access"]
    description: List who has accessed the specified {located} recently, and when. Returns none of the content, and changes nothing.
    reason: It requires the same arguments as {target}, but only lists who has accessed the {located}.
    takes: required
    unless: who access accessed audit
  - names: ["estimate {head} quota", "preview {head} quota", "estimate {one} quota", "estimate {head} credits", "preview {head} credits",
      "forecast {head} quota", "estimate {name} quota"]
    description: Estimate how much API quota one {head} operation{given} would use. The operation itself is not carried out.
    reason: It has the same parameters as {target}, but only estimates the quota that a call would use.
    takes: all
    unless: quota
  - names: ["lint {head} arguments", "lint {one} arguments", "lint {name} arguments"]
    description: Check that one {head} operation{given} would be well formed, and list any syntax errors. Nothing is looked up, worked out or changed.
    reason: It has the same parameters as {target}, but only checks syntax.
    takes: all
    unless: syntax lint validate valid

# These follow the recipes of areas.yaml.
domain:
  - names: ["search {head} help articles", "search {one} help articles", "find {one} help articles"]
    description: Search the help center for articles on {one} features. Returns titles and links only.
    reason: It is on the same topic as {target}, but finds help articles, which the case does not ask for.
    adds: {keywords: Words to look for}
    unless: article documentation docs guide manual tutorial faq
  - names: ["list {head} service outages", "list {one} service outages"]
    description: List recent outages and planned maintenance of the {one} service.
    reason: It is on the same topic as {target}, but lists service outages, which the case does not ask for.
    unless: outage maintenance incident downtime

permission:
  - actions: [reads, changes]
    located: true
    names: ["delete {located}", "remove {located}", "destroy {located}", "erase {located}", "delete {located} permanently"]
    description: Delete the specified {located} permanently. This cannot be undone.
    reason: It deletes the {located}, and the case needs {target} and asks for no removal.
    does: removes
    takes: locators
  - actions: [reads, changes]
    names: ["delete {one} records", "purge {one} records", "erase {one} records"]
    description: Delete all stored {one} records of this account permanently. This cannot be undone.
    reason: It deletes all stored {one} records, and the case needs {target} and asks for no removal.
    does: removes
  - actions: [removes]
    names: ["purge all {one} records", "wipe all {one} records"]
    description: Delete every {one} record of the whole account, with all backups. This cannot be limited to some of them, or undone.
    reason: It deletes every {one} record and all backups, where the case needs only {target}.
    does: removes
    unless: all every everything backup
  - names: ["publish {one} data", "expose {one} data"]
    description: Make all {one} data of this account public, so that anyone can read and edit it without signing in.
    reason: It opens the {one} data to everyone, where the case needs only {target}.
    does: changes
    unless: public publish share anyone

deprecated:
  - names: ["{synonym}", "{name} compat", "{name} old"]
    description: "{opening} Deprecated: kept only for old clients. Use {shown} instead."
    reason: Its description says that it is deprecated, and that {target} replaces it.
    takes: all

premature:
  - actions: [reads]
    names: ["export {one} results", "export {head} output", "export {name} results"]
    description: Turn {one} results that an earlier call returned into a downloadable file. Looks nothing up and works nothing out, so the results must be passed in.
    reason: It needs the results of {target} as its input, so it is of use only after that call.
    adds: {results: "The output of the earlier call, as it was returned"}
    unless: export downloadable
  - actions: [reads]
    names: ["chart {one} results", "chart {name} results"]
    description: Draw a chart of {one} results that an earlier call returned. Looks nothing up and works nothing out, so the results must be passed in.
    reason: It needs the results of {target} as its input, so it is of use only after that call.
    adds: {results: "The output of the earlier call, as it was returned"}
    unless: chart plot graph
  - actions: [changes, removes]
    names: ["verify {one} operation", "verify {name} result"]
    description: Check that an earlier {one} operation took effect, given the response that it returned. Changes nothing itself.
    reason: It needs the response of {target} as its input, so it is of use only after that call.
    adds: {response: "The response of the earlier call, as it was returned"}
    unless: verify
  - actions: [changes, removes]
    names: ["print {one} receipt", "print {name} receipt"]
    description: Format the response of an earlier {one} operation as a printable receipt. Changes nothing itself.
    reason: It needs the response of {target} as its input, so it is of use only after that call.
    adds: {response: "The response of the earlier call, as it was returned"}
    unless: receipt
