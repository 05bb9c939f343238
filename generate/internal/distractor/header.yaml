# The distractors of each case. generate keeps this file up to date, and leaves alone every entry that you change.
#   reviewed: true   you agree that the tool is wrong for the case; only then can it fail a gate
#   veto: true       the case gets no distractor of this family
#   tool             may name a real tool, or rename a generated one
#   description      is what a model reads of a generated tool, in every case that has it
#   reason, note     are yours to write
# Delete an entry to have it made again. Leave made as it is.
