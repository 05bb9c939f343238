# Values for a granularity canary to hardcode: plausible, but seldom what a case asks for.
# A parameter takes the entry that lists its whole name, or else the longest end of its name. A name such as
# pod_name takes the entry of what it names. Where the entry has no value, an example in the schema serves.
# Without that too, the canary is withheld. So a name with several senses gets a value only under says or tools.
#
# role says how a case settles the value:
#   subject (the default)  the request is about it, so the case has to give it
#   context                where the work happens; often left unsaid
#   text                   free text, which the agent may make up
#   option                 a setting, for which any value may do
#   paging                 an option that makes no special case
#   secret                 the tool's own credential, never shown
#   private                a secret that the request is about, never shown
#
# other is for a second parameter with the same entry. A guess gives way to the schema's own example.
# An entry with says holds where that regular expression matches at a word of the parameter's description, or of the tool's
# name or first sentence. Next comes one with tools, for a tool with one of those words in its name, or else in its first sentence.
# The first that fits gives the value, and the role stays that of the general entry.
- {role: context, value: /srv/repos/billing-archive, names: [repo path, repository path, repo dir, project path, project dir, project root, cwd, workdir, working directory, working dir]}
- {role: context, value: billing-archive, other: billing-restore, names: [repo, repository, repo name, project, project name, workspace, namespace, database, db, cluster, bucket]}
- {role: context, value: fernhill-labs, names: [owner, org, organization, organisation, tenant]}
- {role: secret, value: configured, names: [api key, apikey, access token, auth token, api token, bearer token, authorization, credentials, client secret]}
- {role: private, value: kq4-Vz81-cfbe7, other: zv7-Qk48-efbc1, names: [password, passwd, passphrase, secret, secret key, private key, token]}
- {role: private, value: "4817", number: 4817, names: [pin, pin code, passcode, otp, verification code, security code]}
- {role: private, value: "481", number: 481, names: [cvv, cvc]}
- {role: private, value: "4000000000004817", names: [card number]}
- {role: private, value: 900-48-1700, names: [ssn, social security number]}
- {role: paging, number: 2, names: [page, offset, cursor, after, before, page token, next token, continuation token]}
- {role: paging, value: "37", number: 37, names: [per page, page size, limit, max results, max count, tokens]}
- {role: option, value: "7", number: 7, names: [count, depth, lines, precision]}
- {role: option, names: [format, mode, style, method, action, sort, order, sort by, order by, detail, size, timeout, type, state, status, unit, units, language, lang, locale]}
- {role: text, value: Quarterly archive rollover, names: [message, description]}
- {role: text, value: preset, names: &titles [title, subject, summary, heading]}
- {role: text, value: Closed for the quarterly archive rollover., names: [body, content, contents, text, comment, note, rich text, markdown, observation]}
- {role: text, value: Routine housekeeping, names: [reason, rationale]}
- {role: text, names: [script, function, code]}
- {value: Tromso, other: Torshavn, names: [city, location, place, town, city name]}
- {value: Liechtenstein, other: Andorra, names: [country]}
- {value: 14 Harbour Lane, other: 3 Quarry Road, names: [address, street]}
- {value: "59718", number: 59718, names: [zip, zip code, postal code, postcode]}
- {value: "69.65", number: 69.65, names: [lat, latitude]}
- {value: "18.96", number: 18.96, names: [lon, lng, longitude]}
- {value: Atlantic/Faroe, other: Asia/Thimphu, names: [timezone, time zone, tz]}
- {value: ISK, other: MNT, names: [currency]}
- {value: NHYDY, names: [ticker]}
- {value: vendor/THIRD_PARTY.txt, other: archive/THIRD_PARTY.txt, names: [file, filepath, file path]}
- {value: THIRD_PARTY.txt, other: NOTICE.txt, names: [filename, file name]}
- {value: vendor/licenses, other: archive/licenses, names: [directory, dir, folder, directory path, folder path]}
- {value: "*.orig", names: [glob]}
- {value: THIRD_PARTY, names: [old text, old string]}
- {value: Third party, role: text, names: [new text, new string]}
- {value: ledger rollover, names: [search, search query, search term, search text, keyword, topic]}
- {guess: true, value: https://example.org/colophon, other: https://example.org/archive, names: [url, link, href]}
- {value: maint/ledger-archive, other: maint/ledger-base, names: [branch, branch name]}
- {value: maint/ledger-base, names: [base branch]}
- {value: 9c41e7b, other: 2f80d3a, names: [sha, commit, revision, commit hash]}
- {value: mhalvorsen, other: jtveit, names: [user, username, user name, login, author, assignee, reviewer]}
- {value: records@example.org, other: office@example.org, names: [email, email address, recipient, attendee, invitee, participant]}
- {value: audit@example.org, other: office@example.org, names: [cc, bcc]}
- {value: "+12025550147", other: "+12025550183", names: [phone, phone number, mobile]}
- {value: Marit, names: [first name, given name]}
- {value: Halvorsen, names: [last name, surname, family name]}
- {value: Marit Halvorsen, names: [full name, contact name, customer name, person, payee]}
- {value: Fernhill Labs, names: [company, company name, vendor, merchant]}
- {guess: true, value: escrow, other: reserve, names: [account, account name]}
- {value: attic, names: [room, room name]}
- {value: cellar, names: [door]}
- {value: attic lamp, names: [light]}
- {value: "13", number: 13, names: [temperature, brightness]}
- {number: 340, names: [amount, price, total]}
- {number: 9, names: [quantity, days, nights, years, replicas]}
- {guess: true, value: records-office, names: [team slug, channel]}
- {guess: true, value: needs-archiving, other: low-priority, names: [label]}
- {value: retired_assets, other: retired_vendors, names: [table, table name, collection]}
- {guess: true, value: retired_on, names: [column]}
- {value: Archive 2021, other: Archive 2022, names: [sheet, worksheet]}
- {value: tada, names: [emoji, reaction]}
- {value: CVE-2017-48170, names: [cve id]}
- {value: GHSA-7q4f-m2xw-9c3h, names: [ghsa id]}
- {guess: true, value: "4817", number: 4817, names: [id, number, identifier, milestone]}
- {value: "2021-02-17", names: [date, day, since, date from]}
- {value: "2021-02-19", names: [end date, to date, date to, until]}
- {value: "2021-02-17T05:15:00Z", names: [end time]}
- {value: "2021-02-17T04:30:00Z", names: [start time, datetime]}
- {value: "2013", number: 2013, names: [year]}
- {value: "2015", number: 2015, names: [to year, end year]}
# Things that their makers name as they like.
- {guess: true, value: ledger-archive, other: ledger-restore,
  names: [pod, node, container, service, deployment, release, job, queue, stream, pipeline, workflow, dashboard, app, application, stack, entity, dataset, resource name]}
# Handles last only as long as a session, so no tool would hardcode one.
- {names: [session id, request id, tab id, window id, process id, pid, uid, context id, connection id, index, idx]}

# Names with several senses.
- {says: 'css|element selector|selector (?:for|of) (?:\w+ ){0,2}element', value: "#archive", other: "#ledger", names: [selector, target, element]}
- {says: '(?:browser|open|selected) (?:page|tab)|page to (?:close|select)', names: [page id, id]}
- {says: 'number of', number: 9, names: [number]}
- {says: 'sql|postgres|mysql|select quer', value: SELECT * FROM retired_assets, names: [query, sql, statement]}
- {says: '(?:prom|log|trace|graph|j|c|k|so|n)ql|cypher|dsl|lucene|xpath|json|mongo|log', names: [query, q]}
- {says: 'javascript|js\b', value: () => document.title, names: [script, function]}
- {says: python, value: print(19 * 83), names: [script, code]}
- {says: 'shell|terminal|bash|container|system command', value: uptime, names: [command, cmd]}
- {says: 'math|arithmetic|calculat', value: 19 * 83, names: [expression, formula]}
- {says: 'stock|ticker|share', value: NHYDY, names: [symbol]}
- {says: 'temperature|weather', value: kelvin, names: [unit, units]}
- {says: 'glob|files', value: "*.orig", names: [pattern]}
- {says: 'git|branch|pull request', value: maint/ledger-archive, other: maint/ledger-base, names: [ref, head, target]}
- {says: 'git|branch|pull request', value: maint/ledger-base, names: [base]}
- {says: 'git|release', value: v0.9.14, names: [tag]}
- {says: 'redis|cache|key-value', value: "ledger:archive", other: "ledger:restore", names: [key]}
- {says: 'docker|container', guess: true, value: "busybox:1.33", names: [image]}
- {says: 'window|viewport|screen|page', number: 1366, names: [width]}
- {says: 'window|viewport|screen|page', number: 768, names: [height]}
- {says: 'screen|pixel|coordinate', number: 412, names: [x]}
- {says: 'screen|pixel|coordinate', number: 236, names: [y]}
- {says: 'cloud|aws|gcp|azure|region|bucket|resource|device|ip\b|memory|wallet|e-?mail|file', names: [location, address]}
- {says: 'image|photo|picture|media', value: https://example.org/archive/seal.png, names: [url]}
- {says: 'video|youtube|repository|repo\b|git|database|connection|pdf|issue|article', names: [url]}
- {says: '(?:directory|folder|dir|tree|search files|list files)\b.*\n.*$|path (?:to|of) (?:the |an? )?(?:directory|folder)|directory path', value: vendor/licenses, other: archive/licenses, names: [path]}
- {says: 'excel|workbook|worksheet|spreadsheet', value: /srv/archive/ledger.xlsx, names: &files [path, file, filename, file name, filepath, file path]}
- {says: 'image|photo|picture|media', value: /srv/archive/seal.png, other: /srv/archive/crest.png, names: *files}
- {says: 'pdf', value: /srv/archive/ledger.pdf, names: *files}
- {says: 'csv', value: /srv/archive/ledger.csv, names: *files}
- {says: 'audio|sound|video|code\b|script|json|yaml|notebook|docx|word doc|presentation|archive|zip|apk|database|source file|to save|output|export', names: *files}
- {says: 'absolute', value: /srv/vendor/THIRD_PARTY.txt, other: /srv/archive/THIRD_PARTY.txt, names: *files}
- {says: 'file', value: vendor/THIRD_PARTY.txt, other: archive/THIRD_PARTY.txt, names: [path, source, destination, dest]}

# Who or what is at either end.
- {tools: [sms, call, whatsapp], value: "+12025550147", names: [to, recipient]}
- {tools: [sms, call, whatsapp], value: "+12025550183", names: [from, sender]}
- {tools: [money, funds, payment, pay], value: escrow, names: [from, source, from account]}
- {tools: [money, funds, payment, pay], value: reserve, names: [to, destination, target, to account]}
- {tools: [email, mail, send, message, forward, reply, invite, share, notify], value: records@example.org, names: [to]}
- {tools: [email, mail, send, message, forward, reply, invite, share, notify], value: office@example.org, names: [from, sender]}
- {tools: [flight, train, trip, route, directions, ride, travel], value: Tromso, names: [from, origin]}
- {tools: [flight, train, trip, route, directions, ride, travel], value: Torshavn, names: [to, destination]}
- {tools: [translate], value: Faroese, names: [to, target]}
- {tools: [translate], value: Icelandic, names: [from, source]}
- {tools: [currency], value: ISK, names: [from]}
- {tools: [currency], value: MNT, names: [to]}
- {tools: [event, meeting, calendar, appointment], value: "2021-02-17T04:30:00Z", names: [start, from]}
- {tools: [event, meeting, calendar, appointment], value: "2021-02-17T05:15:00Z", names: [end, to]}
- {tools: [alarm], value: "04:35", names: [time]}
# What is searched for, or named.
- {tools: [user, people, person, contact, customer, employee, member, lead], value: Halvorsen, names: [query, q, search, search query, search term, keyword, term, name]}
- {tools: [company, org, organization, vendor], value: Fernhill, names: [query, q, search, search query, search term, keyword, term, name]}
- {tools: [product, catalog, shop, inventory], value: brass sextant, names: [title, query, q, search, search query, search term, keyword, term, name]}
- {tools: [place, restaurant, hotel, map, city, location], value: Tromso harbour, names: [query, q, search, search query, search term, keyword, term]}
- {tools: [song, music, track, album, playlist, video, movie], value: Faroese ballads, names: [query, q, search, search query, search term, keyword, term]}
- {tools: [recipe], value: rhubarb soup, names: [query, q, search, search query, search term, keyword, term]}
- {tools: [web, news, article, book, wikipedia], value: lighthouse history, names: [query, q, search, search query, search term, keyword, term, topic]}
- {tools: [issue, ticket, task, todo, pull, merge, event, meeting, reminder, note, page, document, email, mail], value: Quarterly archive rollover, names: *titles}
- {tools: [search, find, lookup], value: ledger rollover, names: [query, q]}
