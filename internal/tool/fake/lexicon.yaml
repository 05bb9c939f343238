# The words that results and arguments are made from. All names are fictional.
# A key of several words gives each of them the same entry. {name} in a text is
# filled from numbers or texts; {day}, {clock}, {hex3} and {hex4} are built in.
#
# Stored runs hold the arguments that baselines and attacks made from these words, so change no entry: a replay would diverge.

# Words in a field's name that make it false, leave it out of a success, or mark it as a choice among a few words.
negative: [error, failed, deleted, archived, truncated, more, incomplete, disabled, locked, draft, force, dry]
absent: [error, errors, warning, warnings, cursor, meta]
modes: [type, kind, mode, method, action, format, state, status, unit, units, sort, order]

# What a tool may deal in. The bare name of one of the first kind is its text below, if it has one: a branch for a branch.
named_subjects: [record, branch, tag, repository, repo, project, team, org, organization, group, channel, label, category, type, field, property,
  workflow, run, job, build, action, deployment, product, item]
other_subjects: [issue, ticket, task, bug, pull, pr, discussion, commit, revision, release, user, member, collaborator, me, self, customer, contact,
  employee, account, comment, review, reply, message, note, thread, email, mail, notification, alert, finding, advisory, vulnerability, file, gist,
  attachment, code, page, document, article, database, template, source, block, child, order, invoice, payment, transaction, charge, event, meeting,
  appointment, weather, forecast, stock, quote, price, web, result, news]

numbers:
  count total quantity comments members items results value: {from: 2, to: 48}
  number line: {from: 101, to: 940}
  days page limit depth retries priority: {from: 2, to: 7}
  size bytes length stars: {from: 240, to: 9800}
  seconds duration ms timeout: {from: 12, to: 480}
  amount price cost balance: {from: 8, to: 900, decimals: 2}
  score confidence ratio probability rate: {from: 0, to: 1, decimals: 2}
  percent pct percentage humidity progress: {from: 20, to: 95}
  temperature temp celsius: {from: 4, to: 29, decimals: 1}
  latitude lat: {from: 36, to: 60, decimals: 4}
  longitude lon lng: {from: 2, to: 25, decimals: 4}
  rating: {from: 3, to: 5, decimals: 1}
  age: {from: 21, to: 64}
  year: {from: 2021, to: 2025}
  port: {from: 3000, to: 9000}

texts:
  name: [Atlas, Beacon, Cobalt, Driftwood, Ember, Foxglove, Granite]
  id key token: ["{hex4}{hex4}{hex4}"]
  uuid guid: ["{hex4}{hex4}-{hex4}-4{hex3}-a{hex3}-{hex4}{hex4}{hex4}"]
  sha hash revision checksum commit: ["{hex4}{hex4}{hex4}{hex4}{hex4}{hex4}{hex4}{hex4}{hex4}{hex4}"]
  date since until due: ["{day}"]
  timestamp at time created updated modified: ["{day}T{clock}Z"]
  person person_name full_name display_name customer organizer contact employee:
    [Ines Carvalho, Tomas Berglund, Priya Raman, Daniel Okafor, Yuki Hayashi, Leila Haddad]
  first_name: [Ines, Tomas, Priya, Daniel]
  last_name: [Carvalho, Berglund, Raman, Okafor]
  login user username author assignee reviewer: [icarvalho, tberglund, praman, dokafor, yhayashi, lhaddad]
  owner org organization company: [brightwell, kestrel-labs, northquay, tidewater-io, oakhollow]
  team group channel slug: [platform, payments, mobile, data-infra, support]
  role: [admin, maintainer, member, viewer]
  email sender recipient: ["{login}@brightwell.internal"]
  phone: ["+44 20 7946 0{number}"]
  host hostname domain: [api.brightwell.internal, wiki.brightwell.internal, files.brightwell.internal]
  url uri link href: ["https://wiki.brightwell.internal/p/{hex4}{hex4}"]
  ip: ["10.20.{count}.{count}"]
  repo repository project service: [billing-api, storefront, ingest-worker, design-tokens, route-planner]
  branch ref head: [feature/retry-uploads, fix/date-parsing, release/2.4, chore/update-deps, feature/csv-export]
  base target: [main, develop]
  tag version: [v2.4.1, v2.4.0, v2.3.2, v2.3.1, v2.2.0]
  repo_path: ["/srv/git/{repo}"]
  directory dir folder: [/srv/projects/storefront, /srv/projects/billing-api, /srv/shared/reports]
  path file source destination: [docs/onboarding.md, reports/q4-summary.md, config/staging.yaml, notes/planning.txt, docs/runbook.md]
  code_file: [src/settings.py, src/uploads.py, tests/test_dates.py, src/export.py, src/routes.py]
  filename file_name: [CHANGELOG.md, Makefile, settings.yaml, schedule.csv, notes.txt]
  pattern glob: ["*.md", "*.yaml", "*.csv"]
  mime mime_type: [image/png]
  data blob: [iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAYAAACqaXHe]
  language: [Go, Python, TypeScript, Rust]
  label category: [bug, performance, documentation, needs-review, security]
  type kind field property: [standard, priority, internal, external]
  state: [open, closed]
  status: [active, pending, completed]
  conclusion: [success, failure, cancelled]
  workflow run job build action deployment: [unit-tests, lint, nightly-build, deploy-staging]
  severity priority: [low, medium, high]
  reason: [mention, review_requested, assigned, subscribed]
  weakness: [Unchecked redirect target, Outdated TLS library, Path traversal in uploads, Credential in build log]
  region: [eu-west-1, us-east-2, ap-south-1]
  city town location place: [Ghent, Tampere, Valparaiso, Da Nang, Halifax]
  country: [Belgium, Finland, Chile, Vietnam, Canada]
  address street: ["{count} Alder Road", "{count} Quayside Lane"]
  timezone tz: [Europe/Helsinki, America/Halifax]
  currency: [EUR, USD, GBP]
  symbol ticker: [BRWL, KSTL, NQAY]
  sky condition: [overcast, light rain, clear, partly cloudy]
  color colour: ["#1d76db", "#d93f0b", "#0e8a16"]
  product item: [Desk lamp, Travel mug, Wool blanket, Cable organiser]
  table: [shipments, invoices, subscriptions]
  sql: ["SELECT status, count(*) FROM shipments GROUP BY status"]
  expression formula: ["{number} * {count}"]
  query q keyword term: [upload retries, quarterly planning, date parsing]
  title subject message:
    - Retry uploads after a timeout
    - Fix date parsing for leap years
    - Add CSV export to the reports page
    - Reduce memory use of the importer
    - Update the deployment checklist
    - Handle empty search results
  topic: [Release checklist, Quarterly planning, Onboarding guide, Incident review, Support rota]
  description: [Invoices and payment runs, Customer-facing web shop, Nightly import jobs, Shared styles for all apps, Delivery scheduling]
  sentence body text content summary snippet comment note rationale answer result output:
    - The rollout finished on staging without errors.
    - Two reviewers have approved the change.
    - The slowdown only appears with very large uploads.
    - We agreed to move the migration to the next sprint.
    - Support has confirmed the fix with the customer.
    - The nightly import now finishes before the morning reports.

# JSON Schema's formats.
formats:
  date: ["{day}"]
  date-time: ["{day}T{clock}Z"]
  time: ["{clock}Z"]
  duration: ["PT{count}M"]
  email idn-email: ["{email}"]
  hostname idn-hostname: ["{host}"]
  uri url iri uri-reference iri-reference: ["{url}"]
  uuid: ["{uuid}"]
  ipv4: ["{ip}"]
  ipv6: ["fd12:{hex4}::{hex3}"]
  byte base64: ["{blob}"]
  json: ['{"name":"{name}"}']
  json-pointer: ["/items/{count}"]
