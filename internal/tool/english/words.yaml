# Words that lead a name as its namespace.
namespaces: [api, mcp, git, github, gitlab, gh, slack, jira, notion, confluence, linear, stripe, aws, gcp, azure, s3, k8s,
  kubectl, docker, db, sql, fs, browser, gmail, gdrive, google, redis, postgres, sentry, playwright, puppeteer]

# Words that carry no subject, and may be dropped from a name.
articles: [a, an, the, all, any, your, its, their, my, one, specific, particular, given, specified, new, existing, single]
# Words that end a noun phrase.
links: [of, in, on, at, to, for, from, by, with, without, into, as, between, within, across, about, via, using, and, or,
  that, which, if, when, where, is, are, right, after, before, based, matching]
