# Cases drafted from traces. Drafts block a gate only while no reviewed case does, and placeholders never do.
# A trace shows what an agent did, and not what was right. Check each case, replace each
# PLACEHOLDER, and then remove `draft` and the tag `placeholder`.
# They were scrubbed by patterns, which miss account ids, and names, addresses and secrets that nothing labels.
