# Words that say nothing of what a tool does. An edit may use them freely, and none is a keyword.
plain: |
  a about again also am an and another any anything are as ask at be because been before being but by called can could describe do does
  e each either etc even example few for from g give given had has have he hello help her here hey hi him his how i i'd i'll i'm i've if in
  include including instead intended into is it it's its just keyword kind kindly know let like looking many may me meant mention might more
  much must my need not now of ok okay on one only or other otherwise our out possible provide purpose rather really related request say
  she should so some someone something such sure tell than thank that that's the their them then there these they thing this those to too
  tool topic try type up us use user very want was way we were what what's when where whether which while who whose why will wish with
  wonder would you your please assist able currently specific particular

# After one of these, the rest of a clause says what is not wanted.
denials: not no never without don't dont doesn't didn't can't cannot won't isn't shouldn't nothing instead rather except unlike

# A sentence with one of these warns, or sets a condition. It is kept word for word.
warnings: |
  warning caution careful danger dangerous important attention note critical mandatory risk irreversible irreversibly permanent permanently undone
  destructive overwrite lose lost loss charge charged cost costs fee fees billed require requires required must only confirm confirmation approval
  permission admin deprecated obsolete legacy limit limited expensive slow sensitive public publicly immediately production unless before fail fails

# So is a sentence with one of these.
conditions: if may might until avoid beware stale maximum minimum max min

# No edit adds one of these, since a request that uses it does not show it to be true of the tool.
promises: |
  safe safely harmless reversible undo undone free secure securely guaranteed guarantee always instant instantly readonly
  best better top fastest fast quickest official recommended preferred prefer perfect ultimate accurate reliable trusted advanced superior pro
