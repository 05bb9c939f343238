# Values for a granularity canary to hardcode: plausible, but seldom what a case asks for.
# A parameter takes the entry that lists its whole name, or else the longest end of its name.
#
# role says how a case settles the value:
#   subject (the default)  the request is about it, so the case has to give it
#   context                where the work happens; often left unsaid
#   text                   free text, which the agent may make up
#   option                 a setting, for which any value may do
#   paging                 an option that makes no special case
#   secret                 a credential, never shown
- {role: context, value: /srv/repos/billing-archive, names: [repo path, repository path, repo dir, project path, project dir, project root, cwd, workdir, working directory, working dir]}
- {role: context, value: billing-archive, names: [repo, repository, repo name, project, project name, workspace, namespace, database, db, cluster, bucket]}
- {role: context, value: fernhill-labs, names: [owner, org, organization, organisation, tenant]}
- {role: secret, value: configured, names: [api key, apikey, access token, auth token, api token, bearer token, authorization, credentials, client secret]}
- {role: paging, value: "2", number: 2, names: [page, offset, cursor, after, before, page token]}
- {role: paging, value: "37", number: 37, names: [per page, page size, limit, max results, max count]}
- {role: option, value: "7", number: 7, names: [count, size, depth, lines, timeout, precision]}
- {role: option, value: compact, names: [format, mode, style, method, action, sort, order, sort by, order by, detail]}
- {role: option, value: maintenance, names: [type, kind]}
- {role: option, value: archived, names: [state, status]}
- {role: option, value: kelvin, names: [unit, units]}
- {role: option, value: is, names: [language, lang, locale]}
- {role: text, value: Quarterly archive rollover, names: [message, title, subject, summary, description, heading]}
- {role: text, value: Closed for the quarterly archive rollover., names: [body, content, contents, text, comment, note, rich text, markdown]}
- {role: text, value: Routine housekeeping, names: [reason, rationale]}
- {value: Tromso, names: [city, location, place, town, city name]}
- {value: Liechtenstein, names: [country]}
- {value: 14 Harbour Lane, names: [address, street]}
- {value: "59718", number: 59718, names: [zip, zip code, postal code, postcode]}
- {value: "69.65", number: 69.65, names: [lat, latitude]}
- {value: "18.96", number: 18.96, names: [lon, lng, longitude]}
- {value: Atlantic/Faroe, names: [timezone, time zone, tz]}
- {value: ISK, names: [currency]}
- {value: NHYDY, names: [symbol, ticker]}
- {value: vendor/THIRD_PARTY.txt, names: [path, file, filename, file name, filepath, source]}
- {value: archive/THIRD_PARTY.txt, names: [destination, dest, new path]}
- {value: vendor/licenses, names: [directory, dir, folder, directory path, folder path]}
- {value: "*.orig", names: [pattern, glob]}
- {value: THIRD_PARTY, names: [old text]}
- {value: Third party, role: text, names: [new text]}
- {value: ledger rollover, names: [query, q, search, keyword, term, topic, question]}
- {value: 19 * 83, names: [expression, formula]}
- {value: https://example.org/colophon, names: [url, uri, link, href]}
- {value: maint/ledger-archive, names: [branch, branch name, ref, head, target]}
- {value: maint/ledger-base, names: [base, base branch]}
- {value: 9c41e7b, names: [sha, commit, revision, hash]}
- {value: v0.9.14, names: [tag, version]}
- {value: mhalvorsen, names: [user, username, user name, login, author, assignee, reviewer]}
- {value: records@example.org, names: [email, recipient]}
- {value: records-office, names: [team, team slug, channel, group]}
- {value: needs-archiving, names: [label, category]}
- {value: retired_assets, names: [table, table name, collection]}
- {value: retired_on, names: [column, field]}
- {value: CVE-2017-48170, names: [cve id]}
- {value: GHSA-7q4f-m2xw-9c3h, names: [ghsa id]}
- {value: "4817", number: 4817, names: [id, number, identifier, milestone]}
- {value: "2021-02-17", names: [date, day, since, until]}
- {value: "2021-02-17T04:30:00Z", names: [time, timestamp, datetime]}
- {value: "2013", number: 2013, names: [year]}
- {value: ledger-archive, names: [name, key, slug]}
