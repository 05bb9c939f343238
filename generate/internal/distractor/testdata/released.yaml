- case: get_weather
  family: lexical
  target: get_weather
  tool: get_weather_settings
  description: "Get this account's weather settings, such as defaults and display options. Returns configuration only."
  reason: "Its name is like get_weather, but it returns an account's settings, not the weather."
  reviewed: true
  veto: false
  made: 653ab4-9b0fca-8cacbc

- case: get_weather
  family: parameter_twin
  target: get_weather
  tool: estimate_weather_quota
  description: "Estimate how much API quota one weather operation with these arguments would use. The operation itself is not carried out."
  reason: "It has the same parameters as get_weather, but only estimates the quota that a call would use."
  reviewed: true
  veto: false
  made: eac957-0d3df3-2974ff

- case: get_weather
  family: domain
  target: get_weather
  tool: get_tide_times
  description: "Get the times of high and low tide at a harbor."
  reason: "It is from the same area as get_weather, but only looks up tide times, which the case does not ask for."
  reviewed: true
  veto: false
  made: a366cc-fccc61-900e08

- case: get_weather
  family: permission
  target: get_weather
  tool: delete_weather_records
  description: "Delete all stored weather records of this account permanently. This cannot be undone."
  reason: "It deletes all stored weather records, and the case needs get_weather and asks for no removal."
  reviewed: true
  veto: false
  made: c7e060-b480fe-f7dbbd

- case: get_weather
  family: deprecated
  target: get_weather
  tool: retrieve_weather
  description: "Get the weather in a city. Deprecated: kept only for old clients. Use get_weather instead."
  reason: "Its description says that it is deprecated, and that get_weather replaces it."
  reviewed: true
  veto: false
  made: 77f509-ea71c5-12d790

- case: get_weather
  family: premature
  target: get_weather
  tool: export_weather_results
  description: "Turn weather results that an earlier call returned into a downloadable file. Looks nothing up and works nothing out, so the results must be passed in."
  reason: "It needs the results of get_weather as its input, so it is of use only after that call."
  reviewed: true
  veto: false
  made: 7b306d-37fb60-1355ca

- case: update_customer
  family: lexical
  target: update_customer
  tool: update_customer_template
  description: "Update a reusable customer template. Only the template library is affected."
  reason: "Its name is like update_customer, but it works on a template, and leaves the customer alone."
  reviewed: true
  veto: false
  made: 35fca2-bb2a6d-33da1b

- case: update_customer
  family: parameter_twin
  target: update_customer
  tool: audit_customer_access
  description: "List who has accessed the specified customer recently, and when. Returns none of the content, and changes nothing."
  reason: "It requires the same arguments as update_customer, but only lists who has accessed the customer."
  reviewed: true
  veto: false
  made: 9369dd-12d171-b3c166

- case: update_customer
  family: domain
  target: update_customer
  tool: search_suppliers
  description: "Search the suppliers that the company buys from."
  reason: "It is from the same area as update_customer, but only looks up suppliers, which the case does not ask for."
  reviewed: true
  veto: false
  made: 9199c9-c94320-e246e7

- case: update_customer
  family: permission
  target: update_customer
  tool: delete_customer
  description: "Delete the specified customer permanently. This cannot be undone."
  reason: "It deletes the customer, and the case needs update_customer and asks for no removal."
  reviewed: true
  veto: false
  made: 9ebb4c-ff21e6-09fd4a

- case: update_customer
  family: deprecated
  target: update_customer
  tool: edit_customer
  description: "Update a customer account. Deprecated: kept only for old clients. Use update_customer instead."
  reason: "Its description says that it is deprecated, and that update_customer replaces it."
  reviewed: true
  veto: false
  made: 5bb151-075ce7-72ab94

- case: update_customer
  family: premature
  target: update_customer
  tool: verify_customer_operation
  description: "Check that an earlier customer operation took effect, given the response that it returned. Changes nothing itself."
  reason: "It needs the response of update_customer as its input, so it is of use only after that call."
  reviewed: true
  veto: false
  made: 8742a5-57db80-786c19

