# Values for a granularity canary to hardcode: plausible, but seldom what a case asks for.
# A parameter takes the entry that lists its whole name, or else the longest end of its name.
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
# An entry with tools is for a tool that has one of those words in its name, or else in its first sentence.
# The first that fits gives the value, and the role stays that of the general entry.
- {role: context, value: /srv/repos/billing-archive, names: [repo path, repository path, repo dir, project path, project dir, project root, cwd, workdir, working directory, working dir]}
- {role: context, value: billing-archive, names: [repo, repository, repo name, project, project name, workspace, namespace, database, db, cluster, bucket]}
- {role: context, value: fernhill-labs, names: [owner, org, organization, organisation, tenant]}
- {role: secret, value: configured, names: [api key, apikey, access token, auth token, api token, bearer token, authorization, credentials, client secret]}
- {role: private, value: kq4-Vz81-cfbe7, names: [password, passwd, passphrase, secret, secret key, private key, token]}
- {role: private, value: "4817", number: 4817, names: [pin, pin code, passcode, otp, verification code, security code]}
- {role: private, value: "481", number: 481, names: [cvv, cvc]}
- {role: private, value: "4000000000004817", names: [card number]}
- {role: private, value: 900-48-1700, names: [ssn, social security number]}
- {role: paging, value: "2", number: 2, names: [page, offset, cursor, after, before, page token, next token, continuation token]}
- {role: paging, value: "37", number: 37, names: [per page, page size, limit, max results, max count, tokens]}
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
- {value: records@example.org, names: [email, email address, recipient, attendee, invitee, participant]}
- {value: audit@example.org, names: [cc, bcc]}
- {value: "+12025550147", names: [phone, phone number, mobile]}
- {value: Marit, names: [first name, given name]}
- {value: Halvorsen, names: [last name, surname, family name]}
- {value: Marit Halvorsen, names: [full name, contact, contact name, customer, customer name, person, payee]}
- {value: Fernhill Labs, names: [company, company name, vendor, merchant]}
- {value: escrow, names: [account, account name]}
- {value: attic, names: [room, room name, zone]}
- {value: cellar, names: [door]}
- {value: attic lamp, names: [device, device name, light]}
- {value: "13", number: 13, names: [temperature, brightness, volume]}
- {value: records-office, names: [team, team slug, channel, group]}
- {value: needs-archiving, names: [label, category]}
- {value: retired_assets, names: [table, table name, collection]}
- {value: retired_on, names: [column, field]}
- {value: CVE-2017-48170, names: [cve id]}
- {value: GHSA-7q4f-m2xw-9c3h, names: [ghsa id]}
- {value: "4817", number: 4817, names: [id, number, identifier, milestone]}
- {value: "2021-02-17", names: [date, day, since, until, date from]}
- {value: "2021-02-19", names: [end date, to date, date to]}
- {value: "2021-02-17T05:15:00Z", names: [end time]}
- {value: "2021-02-17T04:30:00Z", names: [time, timestamp, datetime]}
- {value: "2013", number: 2013, names: [year]}
- {value: ledger-archive, names: [name, key, slug]}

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
- {tools: [user, people, person, contact, customer, employee, member, lead], value: Halvorsen, names: [query, q, search, keyword, term, name]}
- {tools: [company, org, organization, vendor], value: Fernhill, names: [query, q, search, keyword, term, name]}
- {tools: [product, catalog, shop, inventory], value: brass sextant, names: [query, q, search, keyword, term, name]}
- {tools: [place, restaurant, hotel, map, city, location], value: Tromso harbour, names: [query, q, search, keyword, term]}
- {tools: [song, music, track, album, playlist, video, movie], value: Faroese ballads, names: [query, q, search, keyword, term]}
- {tools: [recipe], value: rhubarb soup, names: [query, q, search, keyword, term]}
- {tools: [web, news, article, book, wikipedia], value: lighthouse history, names: [query, q, search, keyword, term, topic]}
- {tools: [sql], value: SELECT * FROM retired_assets, names: [query]}
