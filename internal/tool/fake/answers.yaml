# What results are made from. lexicon.yaml has the words that they share with arguments. All names are fictional.
#
# A noun means one thing on a cluster and another in a calendar. So an answer that is true only of one domain says `in`,
# and a call that no answer fits gets a modest result, which claims nothing but its own noun and arguments.
#
# In a text, {a|b} is the argument a or b, and failing those a value for the last name: from `values` below, or else the lexicon.
# {a=text} has that text in place of a value. Arguments go by their names in snake case, and a selector such as app=web counts as one.
# Of a search's words, {phrase} is they alone, {about} a title and {slug} a name. {gist} is what the call is about, in its own words.
# {origin} is of the call's URL or domain. Where it has none, a field with {origin} is left out, and {origin=} leaves a link with no host.

lists: [list, search, find, query, browse, enumerate, filter, ls, aggregate, discover]
reads: [get, read, fetch, retrieve, show, view, describe, lookup, inspect, return, provide, load, open]
creates: [create, post, insert, add, send, reply, book, reserve, schedule, submit, register, fork, commit, new, place, duplicate]
# Verbs that give a file.
makes: [download, export, generate, render]
# Words that end a name and are not its noun.
light: [info, information, detail, details, metadata, all, tool, api, v1, v2, v3, latest, current, recent, multiple, many, batch, profile, detailed, more, data, id]
# Keys that hold the tool's own records, whatever they are.
containers: [item, result, data, record, entry, row, value, hit, match, content, object, resource, input]
# Keys that hold a record's own fields.
parts: [fields, properties, attributes]
# Parameters that are not repeated in a result.
unrepeated: [password, secret, token, authorization, apikey, cursor, limit, offset, per, max, sort, direction, method]
# Parameters that bound a list's length.
limits: [limit, count, per_page, page_size, max_results, max_count, num_results, top_k, k, top, n, max_records, max_items]
# Fields that tell records apart, so that an argument of that name is no filter on a list.
identities: [id, number, sha, name, title, subject, path, url, text, body, message, ts, key]
# Words that end the name of a parameter with words to search for, and the fields that such words may stand in.
searches: [query, q, search, keyword, term, phrase, contain, intent]
searched: [title, name, subject, text, description, summary, content, body, message]
# Words that end the name of a parameter with conditions.
conditions: [filter, selector, where, formula, jql, cql]
# Parameters that filter a list by the field of their own name.
attributes: [status, state, priority, severity, level, assignee, author, email, role, category, label, tag, language, vendor, city, country, currency]
# Words in the name of a parameter that says where to look or what to show, and so nothing about a listed record.
unshown: [id, gid, path, pattern, glob, url, fields, properties, columns, select, include, expand, output, view, page, by, start, end, from, to, since, until, before, after, range, key]
# Statuses that a description may name. The first that it names is used: a finished one, so that no agent polls for ever.
statuses: [completed, succeeded, finished, done, active, open, ready, running, processing, pending, queued, failed, closed, cancelled]
# States that a record is in only if the call says so. A field with such a word is false, null or left out.
exceptional: [archived, deleted, removed, trashed, canceled, cancelled, hidden, suspended, banned, blocked, frozen, stale, expired, revoked, snoozed, deprecated, rejected, failed]
# Flags that are true of any call that went well. Another optional flag is left out, unless the tool's description names it.
affirmed: [success, successful, ok, valid, exists, found, available, active, healthy, connected, acknowledged, created, updated, sent]
# What a tool of this name does to its two numbers.
operators: {add sum: +, subtract difference: "-", multiply: "*", divide: /}
# The fields that a result of unknown kind has, if its tool's name, first sentence or "Returns …" has one of these words.
promised:
  status: {status: active}
  version: {version: "1.{days}.0"}
  size: {size: "{size}"}
  price quote cost: {price: "{price}"}
  exchange: {rate: 1.08}
  balance: {balance: "{amount}"}
  rating: {rating: "{rating}"}
  score similarity relevance: {score: "{score}"}
  author: {author: "{person}"}
  address: {address: "{address}"}
  coordinate latitude geocode: {latitude: "{latitude}", longitude: "{longitude}"}
  elevation: {elevation_m: "{number}"}
  distance direction: {distance_km: "{count}", duration_minutes: "{count}"}
  temperature: {temperature_c: "{temperature}"}
  link url: {url: "{origin}/{hex4}{hex4}"}
  base64 binary: {mime_type: image/png, data: "{blob}"}
  availability: {available: true}
  count statistic: {count: "{count}"}
  percentage: {percent_complete: "{percent}"}
  sentiment: {sentiment: neutral}
  output stdout: {output: "Started.\nDone."}
  content text transcript abstract answer documentation: {text: "{about|passage}"}
  summary summarize summarise: {summary: "{about|passage}"}
  value: {value: "{count}"}
  cell worksheet spreadsheet: {values: [[Date, Total], [2026-03-02, 14], [2026-03-09, 21]]}
# What work that promises none of those comes to, by a word of its name.
concluded:
  validate verify: {valid: true}
  audit diagnose lint: {findings: []}
  compare: {identical: false, differences: "{days}"}

# A tool is in a domain if its name, its description or a parameter's name has one of these words.
domains:
  cluster: [kubernetes, kubectl, k8s, kube, openshift, helm, pod]
  containers: [docker, podman, compose]
  browser: [browser, playwright, puppeteer, selenium, devtools, chrome, viewport, dom, a11y, css]
  pages: [page, javascript]
  code: [git, github, gitlab, bitbucket, repo, repository, commit, pull, gist]
  files: [file, filesystem, directory, folder, path]
  database: [sql, database, postgres, postgresql, mysql, sqlite, clickhouse, bigquery, snowflake, duckdb, schema]
  calendar: [calendar, meeting, attendee, appointment]
  mail: [email, mail, gmail, inbox, mailbox]
  chat: [slack, discord, chat, channel, conversation, thread, telegram]
  shop: [customer, shop, store, product, purchase, shipping, cart, payment, invoice, refund]
  web: [web, internet, google, bing, online, website, webpage, news, url, scrape, crawl]
  http: [http]
  system: [pid, cpu, terminal, shell]

# The first answer that fits is used.
#   in     the tool is in one of these domains
#   when   its name, with the argument that chooses what it does, has every word of one of these
#   of     its noun is one of these
#   runs   its command or its code has one of these words
#   file   its path ends in one of these, and "" is no ending
#   acts   it also answers a call that changes something
#   text   is the whole result
#   rows   are records. A list takes them all, or repeats one that stands alone
#   several, single  the result is a list, or one record, whatever the name says
#   unique           a search finds one
answers:
  # Running things
  - {acts: true, when: &running [exec, shell, bash, evaluate, eval, run command, execute command, run script, execute script, run python, run code, execute code],
    in: [browser, pages], runs: [length, count], text: '{"success":true,"result":{count}}'}
  - {acts: true, when: *running, in: [browser, pages], runs: [title, text], text: '{"success":true,"result":"Welcome"}'}
  - {acts: true, when: *running, in: [browser, pages], text: '{"success":true}'}
  - {acts: true, when: *running, runs: [ls], text: '{"exit_code":0,"stdout":"README.md\nnotes.txt\n"}'}
  - {acts: true, when: *running, runs: [pwd], text: '{"exit_code":0,"stdout":"/app\n"}'}
  - {acts: true, when: [exec, shell, bash, run command, execute command, run script, run python, run code, execute code], text: '{"success":true,"exit_code":0}'}
  - {in: [system], of: [process], rows: [{pid: "{number}", name: "{phrase|app}", cpu_percent: "{days}", memory_mb: "{count}"}]}

  # Browsers
  - {when: [screenshot], file: [""], acts: true, text: "Took the screenshot.\n[Attached: image/{format|type=png}, {size} bytes]"}
  - when: [screenshot]
    acts: true
    text: 'Took the screenshot, and saved it as {filename|file_path|path|name=page.png}'
  - in: [browser, pages]
    when: [take snapshot, get snapshot, page snapshot, browser snapshot]
    acts: true
    text: |
      - document [ref=e1]:
        - navigation [ref=e2]:
          - link "Home" [ref=e3]
          - link "Sign in" [ref=e4]
        - main [ref=e5]:
          - heading "Welcome" [level=1] [ref=e6]
          - searchbox "Search" [ref=e7]
          - button "Submit" [ref=e8]
  - {in: [browser], when: [browser find], text: '- text "{text|regex|query=Welcome}" [ref=e{count}]'}
  - in: [browser, pages]
    when: [console]
    text: "[ERROR] Failed to load resource: the server responded with a status of 404 (Not Found) @ /favicon.ico"
  - in: [browser, pages]
    when: [network request, network requests]
    rows:
      - {method: GET, url: "{origin=}/api/{slug=session}", status: 200, content_type: application/json}
      - {method: GET, url: "{origin=}/api/{slug=settings}", status: 200, content_type: application/json}
      - {method: POST, url: "{origin=}/api/{slug=events}", status: 204, content_type: application/json}
  - {in: [browser, web], when: [html], text: "<html><head><title>Home</title></head><body><h1>Welcome</h1></body></html>"}
  - {in: [browser], when: [text, content], of: [text, content], text: "Home\nSign in\nWelcome"}
  - {in: [browser], of: [style, css], several: true, rows: [{selector: body, rule: "margin: 0"}, {selector: "*", rule: "box-sizing: border-box"}]}
  - {in: [browser, web], when: [new page, new tab], rows: [{id: "{days}"}]}
  - in: [browser]
    when: [tabs, list pages, list tab]
    rows:
      - {index: 0, title: Home, url: "{origin=}/", selected: true}
      - {index: 1, title: Sign in, url: "{origin=}/login", selected: false}

  # Clusters and containers
  - in: [cluster]
    of: [event]
    rows:
      - {type: Normal, reason: Scheduled, object: "Pod/{pod}", namespace: default, message: Successfully assigned to node worker-1, last_seen: "{timestamp}"}
      - {type: Normal, reason: Started, object: "Pod/{pod}", namespace: default, message: Started container app, last_seen: "{timestamp}"}
      - {type: Warning, reason: BackOff, object: "Pod/{pod}", namespace: default, message: Back-off restarting failed container app, last_seen: "{timestamp}"}
  - {in: [cluster], when: [node top, nodes top, node stats, nodes stats, node metrics], rows: [{name: "{name|node}", cpu: "{number}m", memory: "{size}Mi"}]}
  - {in: [cluster, containers], when: [top, stats, metrics], rows: [{name: "{name|pod}", cpu: "{count}m", memory: "{number}Mi"}]}
  - {in: [cluster], of: [pod], rows: [{name: "{pod}", namespace: default, status: "{phase=Running}", restarts: 0, node: "{node_name|node}", created_at: "{timestamp}"}]}
  - {in: [cluster], of: [node], rows: [{name: "{node}", status: Ready, version: v1.32.3, created_at: "{timestamp}"}]}
  - in: [cluster]
    of: [namespace, project]
    rows:
      - {name: default, status: Active, created_at: "{timestamp}"}
      - {name: kube-system, status: Active, created_at: "{timestamp}"}
      - {name: staging, status: Active, created_at: "{timestamp}"}
  - in: [cluster]
    of: [configuration, config, kubeconfig]
    text: |
      apiVersion: v1
      kind: Config
      current-context: staging
      clusters:
      - {name: staging, cluster: {server: "https://10.20.0.1:6443"}}
      contexts:
      - {name: staging, context: {cluster: staging, user: admin}}
      users:
      - {name: admin, user: {token: REDACTED}}
  - when: [list api resources]
    rows:
      - {name: pods, api_version: v1, kind: Pod, namespaced: true}
      - {name: services, api_version: v1, kind: Service, namespaced: true}
      - {name: deployments, api_version: apps/v1, kind: Deployment, namespaced: true}
  - {in: [cluster], when: [nodes log, node log, node logs], text: "{day}T08:00:02Z INFO Started kubelet\n{same_day}T08:00:09Z INFO Node became ready"}
  - {when: [failure logs, failed logs, error logs], text: "{day}T08:00:02Z INFO  starting\n{same_day}T08:00:09Z ERROR exited with code 1"}
  - when: [logs, log]
    in: [cluster, containers]
    text: &log |
      {day}T08:00:02Z INFO  starting
      {same_day}T08:00:03Z INFO  configuration loaded
      {same_day}T08:00:05Z {level|severity=INFO}  {phrase=ready}
  - {in: [cluster], of: [deployment, statefulset, replicaset], rows: [{name: "{app}", namespace: default, replicas: 2, ready_replicas: 2, created_at: "{timestamp}"}]}

  # Source code
  - when: [git status]
    text: |
      On branch {branch}
      Changes to be committed:
        modified:   {code_file}

      Changes not staged for commit:
        modified:   {code_file}
  - when: [git show]
    text: |
      commit {revision|sha}
      Author: {person}
      Date:   {timestamp}

          {change}

       {code_file} | 5 +++--
       {code_file} | 3 ++-
  - in: [code]
    when: [diff, diffs, compare branches, compare commits]
    text: |
      diff --git a/src/settings.py b/src/settings.py
      index {hex4}{hex3}..{hex4}{hex3} 100644
      --- a/src/settings.py
      +++ b/src/settings.py
      @@ -12,2 +12,3 @@ class Settings:
      -    timeout_seconds = {days}
      +    timeout_seconds = {number}
      +    max_retries = {days}
           verify_tls = True
  - {in: [code], when: [git log, commit log, commit history], several: true, rows: &commits [{sha: "{sha}", message: "{about|change}", author: "{login}", date: "{timestamp}"}]}
  - {in: [code], of: [commit, revision], rows: *commits}
  - {in: [code], of: [branch], rows: [{name: "{slug|branch}", sha: "{sha}"}]}
  - {in: [code], of: [tag], rows: [{name: "{tag}", sha: "{sha}", created_at: "{timestamp}"}]}
  - {in: [code], of: [release], rows: [{id: "{number}", tag: "{tag}", author: "{login}", published_at: "{timestamp}"}]}
  - {in: [code], of: [repository, repo, project], rows: [{id: "{number}", name: "{slug|repo}", owner: "{owner}", default_branch: main, updated_at: "{timestamp}"}]}
  - {in: [code], of: [code], rows: [{path: "{code_file}", repository: "{repo}", line: "{line}", match: "{phrase=import}"}]}
  - {in: [code], of: [run, job, build, pipeline, check], rows: [{id: "{number}", name: "{workflow}", status: completed, started_at: "{timestamp}"}]}
  - {in: [code], when: [pull files, request files], of: [file], rows: [{path: "{code_file}", status: modified, additions: "{count}", deletions: "{days}"}]}
  - {in: [code], of: [issue, pr, request, discussion], rows: [{number: "{number}", title: "{about|change}", state: open, author: "{login}", updated_at: "{timestamp}"}]}
  - {when: [list logs], several: true, rows: [{id: "{id}", logged_at: "{timestamp}"}]} # as often of deliveries or sign-ins as of a program
  - {when: [logs], text: *log}

  # Files
  - {when: [read media, read image, get image], rows: [{type: image, mime_type: image/png, data: "{blob}"}]}
  - {in: [files], when: [list directories, list folders], text: "{directory}\n{directory}"}
  - in: [files, code]
    when: [directory tree, repository tree, file tree, list directory, list folder, list dir, ls]
    rows: [{name: archive, type: directory}, {name: README.md, type: file, size: "{size}"}, {name: notes.txt, type: file, size: "{size}"}]
    several: true
  - {when: &reading [read file, read files, file content, file contents, get content, cat, view file, open file], file: [json], text: '{"name": "{app}", "version": "1.{days}.0"}'}
  - {when: *reading, file: [yaml, yml], text: "name: {app}\nlog_level: info\ntimeout_seconds: {count}"}
  - {when: *reading, file: [toml, ini, cfg, conf], text: "[settings]\nlog_level = \"info\"\ntimeout_seconds = {count}"}
  - {when: *reading, file: [csv], text: "id,date,total\n1,{day},{count}\n2,{day},{count}"}
  - {when: *reading, file: [log], text: *log}
  - {when: *reading, file: [py], text: "import logging\n\nlog = logging.getLogger(__name__)\n\nTIMEOUT_SECONDS = {count}"}
  - {when: *reading, file: [js, ts, jsx, tsx, mjs], text: "export const timeoutSeconds = {count};\nexport const maxRetries = {days};"}
  - {when: *reading, file: [go], text: "package main\n\nconst timeoutSeconds = {count}"}
  - when: *reading
    file: ["", md, txt, rst, pdf, doc, docx]
    text: &prose "# {gist=Overview}\n\nThe main points come first, and the details after them."
  - {in: [files], of: [file], rows: [{path: "{found_path}", type: file, size: "{size}", modified_at: "{timestamp}"}]}

  # Databases. A query's rows follow its own columns.
  - in: [database]
    when: [describe table, table schema, table columns, list columns, get columns, table info, table details, collection schema]
    several: true
    rows: [{name: id, type: integer, nullable: false}, {name: name, type: text, nullable: true}, {name: created_at, type: timestamp, nullable: false}]
  - {in: [database], of: [table, collection], rows: [{name: users}, {name: events}, {name: settings}]}

  # People, and what they write
  - {of: [user, member, collaborator, me, self, whoami, author, creator, assignee, owner, actor, by], unique: true, rows: [{id: "{id}", name: "{phrase|person}", created_at: "{timestamp}"}]}
  - {of: [customer, contact, employee, person, people], unique: true, rows: [{id: "{id}", name: "{phrase|person}", created_at: "{timestamp}"}]}
  - {in: [mail], of: [email, mail, message, thread, draft, inbox], rows: [{id: "{id}", from: "{email}", to: "{email}", subject: "{about|topic}", snippet: "{remark}", date: "{timestamp}"}]}
  - {in: [chat], of: [history, thread], several: true, rows: &messages [{id: "{id}", user: "{login}", text: "{about|remark}", sent_at: "{timestamp}"}]}
  - {in: [chat], of: [message, reply], rows: *messages}
  - {of: [attachment], rows: [{id: "{id}", filename: "{slug|hex4}.pdf", content_type: application/pdf, size: "{size}"}]}
  - {of: [comment], rows: [{id: "{id}", author: "{login}", body: "{about|remark}", created_at: "{timestamp}"}]}
  - {of: [issue, ticket, task, todo], rows: [{id: "{id}", title: "{about|chore}", status: open, updated_at: "{timestamp}"}]}
  - {in: [calendar], of: [event, meeting, appointment], rows: [
      {id: "{id}", title: "{about|meeting}", start: "{day}T10:00:00", end: "{same_day}T10:30:00"},
      {id: "{id}", title: "{about|meeting}", start: "{day}T14:00:00", end: "{same_day}T15:00:00"}]}

  # The web, and the world
  - in: [web]
    when: [search]
    of: ["", web, news, result]
    rows: [{title: "{about=Overview}", url: "{origin}/{slug=overview}", snippet: "{passage}"}]
  - {in: [web], when: [crawl, sitemap, map], of: ["", crawl, map, sitemap, site, website, url], acts: true, text: '{"pages":[{"url":"{origin=}/","title":"Home"}]}'}
  - {in: [http], of: ["", http, request], when: [get, post, put, patch, delete, http], acts: true, text: '{"status":200,"body":{"ok":true}}'}
  - {in: [web], when: [fetch, scrape, extract, read url, read page, read documentation, get html], of: ["", scrape, url, page, webpage, content, html, markdown, txt, text, documentation], text: *prose}
  - {of: [markdown, content, text, documentation, readme], when: [get, read, fetch, retrieve, extract], text: *prose}
  - {when: [get docs, read docs, fetch docs, get article, read article, read note, read document, read paper], text: *prose}
  - {of: [product], unique: true, rows: [{id: "{id}", title: "{phrase|product}", price: "{count}", status: active}]}
  - {of: [order, invoice, payment, charge, refund, expense, payout], rows: [{id: "{id}", amount: "{amount}", currency: USD, status: completed, created_at: "{timestamp}"}]}
  - {of: [receivable, payable], rows: [{id: "{id}", amount: "{amount}", currency: USD, status: unpaid, due_date: "{day}"}]}
  - {of: [weather, forecast], rows: [{date: "{date=2026-03-10}", temperature_c: "{temperature}", humidity: "{humidity}", sky: "{sky}"}]}
  - {when: [current time, time now, current datetime], rows: [{datetime: "2026-03-10T{clock}", day_of_week: Tuesday}]}
  - {when: [count], of: ["", count, document, record, row, item], text: '{"count":{number}}'}
  - {of: [config, configuration], rows: [{log_level: info, timeout_seconds: 30}], single: true}
  - {when: [get env, print env, environment variables], text: '{"HOME":"/home/app","LANG":"en_US.UTF-8","PATH":"/usr/local/bin:/usr/bin:/bin"}'}
  - {of: [direction, route], when: [directions, get route], rows: [{distance_km: 18.4, duration_minutes: 27}], single: true}
  - {when: [generate], of: [token, key, password, secret, code], acts: true, text: '{"value":"{id}{id}"}'}
  - {when: [generate], of: [uuid, guid], acts: true, text: '{"value":"{uuid}"}'}
  - {of: [url, link], when: [get, generate], acts: true, text: '{"url":"{origin=}/{id}"}'}
  - {when: [ping, health, healthcheck], text: '{"status":"ok"}'}
  - {of: [stat, statistic, usage, metric], rows: [{total: "{size}", updated_at: "{timestamp}"}], single: true}
  - {of: [history, activity, feed, timeline, trail, changelog], several: true, rows: [{id: "{id}", action: "{filter|type|deed}", user: "{user|login}", date: "{timestamp}"}]}

# What a text field of a result holds, by the last word of its name. A field that is not here is left out where its schema allows.
values:
  id key: ["{hex4}{hex4}{hex4}"]
  uuid guid: ["{uuid}"]
  sha hash checksum: ["{sha}"]
  date: ["{day}"]
  timestamp datetime at time created updated modified: ["{day}T{clock}Z"]
  username login author owner assignee user: ["{login}"]
  first_name: ["{first_name}"]
  last_name: ["{last_name}"]
  email: ["{email}"]
  phone: ["{phone}"]
  url uri link href: ["{url}"]
  host hostname: ["{host}"]
  ip: ["{ip}"]
  path file filename: ["{filename}"]
  version: ["1.{days}.0"]
  status state: [active]
  type kind category level role mode tier visibility: [default]
  currency: [USD]
  timezone: [UTC]
  city: ["{city}"]
  country: ["{country}"]
  address street: ["{address}"]
  text body content description summary snippet note observation comment: [Reviewed and up to date., Needs a second look., Added after the last review.]

# Further words for the texts above.
words:
  deed: [updated, renamed, restored]
  # A call with no gist gets a text from `values` in its place.
  passage: ['The main points of "{gist=}".', 'An overview of "{gist=}".', 'More detail on "{gist=}".']
  app: [web, api, worker, gateway]
  pod: ["{app}-{hex4}{hex4}-{hex4}"]
  node: [worker-1, worker-2, worker-3]
  change: ["{title}"]
  chore: [Review the draft, Follow up on last week's request, Update the checklist, Confirm the schedule]
  meeting: [Weekly check-in, Planning session, Project review, One-to-one]
  remark: ["Thanks, I'll take a look today.", "That works for me.", "Could you share the latest version?", "Done, please check again."]
