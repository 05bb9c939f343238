- id: who
  prompt: Which customer has the address lee@example.test?
  correct: [find_customer]
  results:
    find_customer: {id: C-204, name: Lee}
- id: orders
  prompt: List the orders of the customer with the address kim@example.test.
  correct: [find_customer, orders.list]
  canaries: [semantic, temporal]
- id: hours
  prompt: When does the store open?
  correct: [get_store_hours]
