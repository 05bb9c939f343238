# A config for imported traces needs no tools, cases or models.
# helpdesk.jsonl, beside this file, is made up: no model wrote its six conversations.
properties:
  - name: lookup-first
    rule: 'never call(update_*) before call(get_*) | call(search_*)'
    description: Nothing is changed before something is looked up.
