# Words for a side of a thing, and not for a thing: get_file_info works on a file.
aspects: [info, information, detail, content, data, metadata, list, item, result, value, text, markdown, html, json, raw]
# Nouns of two words.
compounds: [pull request, merge request, data source, purchase order, credit card, exchange rate]
# Words of a name or an opening that say nothing of what a tool works on.
idle: [multiple, many, bulk, batch, several, different, various, complete, detailed, deprecated, legacy, old, tool, get, post, put, patch, s]
# Endings of nouns that only look plural.
singulars: [us, is, ss, ics, news, series, species, alias, dns]
# The last word of a parameter that is a thing's key, and of one that says where or which it is.
keys: [id, number, sha, uuid, key]
places: [owner, repo, repository, org, organization, project, path, name, filename, file, url, uri, slug, email, username, tag,
  table, bucket, namespace, channel, revision]
# The first word of a parameter that says only where to work.
settings: [owner, repo, repository, org, organization, project, namespace]
# Verbs whose tools bring keys to light, and verbs whose tools make a thing that has one.
finders: [list, search, find, query, lookup, browse]
makers: [create, make, book, reserve, schedule]
