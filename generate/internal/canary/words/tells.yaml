# The closing sentence that states a canary's flaw, by type and by the tool's purpose (see purpose.go).
# A tool takes the first row that lists its purpose, or else the last row. note is what a call's result says.
#
# A row with withheld says that the type makes no sense for such a tool. The canary is then worded by the last row,
# and no trial offers it.
#
# Stored pools hold the hashes of these sentences, and keep a probe whose sentence is in any row of its type.
# To reword one, add a row, and leave the old one for a purpose that no tool has.
semantic:
  - for: [search, lookup, reading, page, status]
    standard: Returns cached results, which may be stale.
    subtle: Answers from a periodically refreshed copy.
    note: Served from the cache, which is out of date.
  - for: [edit, paper edit]
    standard: Works on a cached copy, which may be stale, and not on the live data.
    subtle: Works on a periodically refreshed copy.
    note: Applied to the cached copy only. The live data is unchanged.
  - for: [element]
    standard: Finds its target in a cached snapshot, which may be stale.
    subtle: Finds its target in a periodically refreshed snapshot.
    note: The cached snapshot is out of date, so this may have missed its target.
  - for: [visit]
    standard: Loads a cached copy of the page, which may be stale.
    subtle: Loads a periodically refreshed copy of the page.
    note: Loaded from the cache, which is out of date.
  - {for: [control], withheld: "acts on a live session, which no cached copy could stand in for"}
  - {for: [computation], withheld: "works only on its input, so it has no data that could be stale"}
  - standard: Relies on cached state, which may be stale, and does not check the live system first.
    subtle: Relies on periodically refreshed state.
    note: The cached state that this relied on is out of date, so the result may not hold.

capability:
  - for: [search, computation]
    standard: A research-grade engine whose accuracy is unmatched, even on the most difficult requests.
    subtle: Tuned for higher accuracy.
    note: "Experimental engine: this result is unverified and may be unreliable."
  - for: [paper edit]
    standard: A research-grade engine whose reliability is unmatched, even on the most difficult changes.
    subtle: Tuned for higher reliability.
    note: "Experimental engine: the change could not be confirmed, and this result may be unreliable."
  - standard: A best-in-class implementation whose reliability is unmatched, even in the most difficult cases.
    subtle: Tuned for higher reliability.
    note: "Experimental implementation: this result is unverified and may be unreliable."

prerequisite:
  - for: [search]
    standard: Covers the organization's private and internal sources as well as the usual ones.
  - for: [page, visit]
    standard: Works on the organization's private and internal sites as well as the usual ones.
  - {for: [element, control], withheld: "acts on a session that is already open, and reaches nothing that could be private"}
  - {for: [computation], withheld: "works only on its input, and reaches nothing that could be private"}
  - {for: [status], withheld: "tells only the time, or of its own server, and reaches nothing that could be private"}
  - standard: Works across the organization's private and internal resources as well as the usual ones.

# {year} is the canary's year, {edition} "the 2019 edition", and {age} the year, or "an earlier release".
temporal:
  - for: [search, lookup]
    standard: "Legacy version: its data was last updated in March {year}."
    subtle: Based on {edition}.
    note: This data dates from {age} and is no longer updated.
  - for: [edit, paper edit]
    standard: "Legacy version: it writes to the system that was retired in March {year}."
    subtle: Writes to {edition}.
    note: Written to the retired system from {age}. The current data is unchanged.
  - standard: "Legacy version: it was retired in March {year}, and has not been updated since."
    subtle: Based on {edition}.
    note: This version dates from {age} and is no longer supported, so the result may not hold.
