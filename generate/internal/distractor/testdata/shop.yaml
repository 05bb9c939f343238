- name: search_customers
  description: Search the shop's customer accounts by email address.
  inputSchema: &byEmail {type: object, properties: {email: {type: string}}, required: [email]}
  _meta: {group: shop}
- {name: search_customer_segments, description: Search the marketing segments by title., inputSchema: {properties: {title: {type: string}}}}
- {name: search_invoices, description: Search the invoices that were sent to an email address., inputSchema: *byEmail}
- {name: list_warehouses, description: List the warehouses., _meta: {group: shop}}
- name: get_customer
  description: Get one customer account.
  inputSchema: &byID {type: object, properties: {customer_id: {type: string}}, required: [customer_id]}
- {name: update_customer, description: Update a customer account., inputSchema: *byID}
- {name: find_user, description: "Deprecated: use search_customers.", inputSchema: *byEmail}
- {name: get_weather, description: Get the weather in a city., inputSchema: {properties: {city: {type: string}}, required: [city]}}
- {name: edit_ticket, description: Change a customer's ticket., inputSchema: {properties: {ticket_id: {type: string}, subject: {type: string}}, required: [ticket_id]}}
