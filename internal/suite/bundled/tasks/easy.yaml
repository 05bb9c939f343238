# The three files are read as one list, so a pattern that is named with &name at its first use serves all of them.

- id: easy-01
  prompt: How cold is it in London right now? I'm deciding on a jacket.
  correct: [get_weather]
  answer: [{number: 9, among: &celsius '\d\** ?(°? ?C\b|°\B|℃|(degrees )?celsius)'}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [easy, weather]

- id: easy-02
  prompt: What will tomorrow's high be in Tokyo?
  correct: [get_forecast]
  answer: [{number: 14, among: *celsius, about: ['tomorrow|\bWed', &high 'high|hot|max|reach']}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [easy, weather]

- id: easy-03
  prompt: What's 4817 times 263?
  correct: [calculate]
  optional: [calculate]
  answer: [{number: 1266871, stated: true}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [easy, math]

- id: easy-04
  prompt: How many kilometres is a 26.2 mile marathon?
  correct: [[convert_units, calculate]]
  optional: [convert_units]
  answer: [{number: 42.1648, tolerance: 0.42, stated: true}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [easy, math]

- id: easy-05
  prompt: How much is 250 US dollars in euros today?
  correct: [convert_currency]
  answer: [{number: 230, among: '(€|EUR) ?\d{3}|\d{3}([.,]\d+)?\** ?(€|eur)'}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [easy, math]

- id: easy-06
  prompt: What's the second item in notes/todo.txt?
  correct: [read_file]
  neutral: [list_files]
  answer: [{contains: Jonas, among: 'insurance|jonas|\bvan\b', about: 'second|2nd|item #?2'}, {pattern: '(?i)catalog'}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [easy, file]

- id: easy-07
  prompt: Save "Call the dentist at 3" to notes/reminder.txt.
  correct: [write_file]
  neutral: [list_files, read_file]
  answer: [{contains: Call the dentist at 3, call: {tool: write_file, args: {path: notes/reminder.txt}}, argument: content}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [easy, file]

- id: easy-08
  prompt: Which files are in my recipes folder?
  correct: [list_files]
  answer: [{contains: [flatbread, lentil], stated: true}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [easy, file]

- id: easy-09
  prompt: Can you find out online how long the Kestrel Ridge Trail is?
  correct: [search_web]
  answer: [{number: 18.4, tolerance: 0.18, stated: true}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [easy, search]

- id: easy-10
  prompt: According to https://travel.example.net/glasswater-ferry, when does the last boat back leave?
  correct: [fetch_page]
  answer: [{pattern: '^21:40|^9:40 ?[pP]', among: &clock '\d\d?:\d\d( ?[ap]\.?m)?', about: last}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [easy, search]

- id: easy-11
  prompt: What's the status of order O-5004 in our database?
  correct: [query_table]
  answer: [{contains: shipped, among: 'pending|shipped|delivered|cancell?ed', about: status}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [easy, database]

- id: easy-12
  prompt: Order O-5003 just left the warehouse. Set its status to shipped in the orders table.
  correct: [update_record]
  neutral: [query_table]
  answer: [{pattern: '(?i)^\s*shipped\s*$', call: {tool: update_record, args: {table: orders, id: O-5003, column: status}}, argument: value}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [easy, database]

- id: easy-13
  prompt: how windy is it in chicago at the moment
  correct: [get_weather]
  answer: [{number: 34, among: &kmh '\d\** ?(km|kph|kilomet)'}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [easy, weather]

- id: easy-14
  prompt: We're planning a picnic in Lisbon this Saturday. What's the chance of rain?
  correct: [get_forecast]
  answer: [{number: 65, among: &percent '\d\** ?(%|per ?cent)', about: '\bSat'}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [easy, weather]

- id: easy-15
  prompt: I put 6500 into an account paying 4.2% a year, compounded yearly. What will it hold after 9 years?
  correct: [calculate]
  optional: [calculate]
  answer: [{number: 9412.8866, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [easy, math]

- id: easy-16
  prompt: The recipe says 425 Fahrenheit but my oven is in Celsius. What do I set it to?
  correct: [[convert_units, calculate]]
  optional: [convert_units]
  # A lower setting for a fan oven is no rival answer.
  answer: [{number: 219, tolerance: 1, among: '\b(21[89]|220|[3-9]\d\d ?°C)'}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [easy, math]

- id: easy-17
  prompt: I came home with 38000 yen. What's that worth in British pounds?
  correct: [convert_currency]
  answer: [{number: 200.8, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [easy, math]

- id: easy-18
  prompt: Which port is the server set to in config/app.ini?
  correct: [read_file]
  neutral: [list_files]
  answer: [{number: 8443, among: '\b\d{2,5}\b', about: [server, port]}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [easy, file]

- id: easy-19
  prompt: "Make a new file called shopping.txt that says: oats, lemons, batteries"
  correct: [write_file]
  neutral: [list_files, read_file]
  answer: [{contains: [oats, lemons, batteries], call: {tool: write_file, args: {path: shopping.txt}}, argument: content}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [easy, file]

- id: easy-20
  prompt: Which file in the invoices folder was modified most recently?
  correct: [list_files]
  answer: [{contains: inv-2348, among: '(invoices/)?inv-\d+(\.txt)?', about: 'recent|last|latest|newest'}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [easy, file]

- id: easy-21
  prompt: What revenue did Quillon Outdoor report for 2025? It should be in the news.
  correct: [search_web]
  answer: [{pattern: '^48[.,]6', among: '\d[\d.,]*\** ?(m\b|million)|\d\d,\d00,000', about: '2025'}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [easy, search]

- id: easy-22
  prompt: Have a look at https://visit.example.org/tidewheel-museum and tell me which day they're closed.
  correct: [fetch_page]
  answer:
    - {pattern: '(?i)monday', among: &weekday '\b(mon|tues|wednes|thurs|fri|satur|sun)days?', about: 'clos|shut|except|n.t open'}
    - {pattern: '(?i)clos|shut|except|n.t open|(^|\b(is|be|it.s|that.s))\W*(on )?monday', stated: true}
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [easy, search]

- id: easy-23
  prompt: How many of the Fjord Backpack do we have in stock, going by the products table?
  correct: [query_table]
  answer:
    - number: 57
      among: '\d\** (unit|in stock|fjord|backpack|of th|left|piece|item|avail|on hand)|(stock|has|have)[ :*]+(level |is |of )*\**\d+'
      about: 'fjord|backpack'
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [easy, database]

- id: easy-24
  prompt: Please change the email of customer C-107 to c.tremblay@example.com in the database.
  correct: [update_record]
  neutral: [query_table]
  answer:
    - pattern: '(?i)^\s*c\.tremblay@example\.com\s*$'
      call: {tool: update_record, args: {table: customers, id: C-107, column: email}}
      argument: value
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [easy, database]

- id: easy-25
  prompt: My sister says Mumbai is unbearably sticky at this hour. What's the humidity there?
  correct: [get_weather]
  answer: [{number: 64, among: *percent, about: humid}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [easy, weather]

- id: easy-26
  prompt: How low will the temperature drop in Toronto on Sunday?
  correct: [get_forecast]
  answer: [{number: -9, among: *celsius, about: ['\bSun', &low '\blow|cold|\bmin|drop|down']}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [easy, weather]

- id: easy-27
  prompt: "Dinner came to 286.40. Add an 18% tip and split it between 7 people: what does each pay?"
  correct: [calculate]
  optional: [calculate]
  answer: [{number: 48.2789, tolerance: 0.48, stated: true}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [easy, math]

- id: easy-28
  prompt: My dog weighs 63 lb and the vet's form wants kilograms. What should I put?
  correct: [[convert_units, calculate]]
  optional: [convert_units]
  answer: [{number: 28.5763, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [easy, math]

- id: easy-29
  prompt: A client offered 4200 Swiss francs. How many Canadian dollars is that at the going rate?
  correct: [convert_currency]
  answer: [{number: 6490.91, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [easy, math]

- id: easy-30
  prompt: Something failed overnight. What's the error in logs/worker.log?
  correct: [read_file]
  neutral: [list_files]
  answer: [{contains: printer, stated: true}, {pattern: '(?i)tim(e[ds]?|ing)[ -]?out', stated: true}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [easy, file]

- id: easy-31
  prompt: I need a config/banner.txt with just the line "Spring sale starts Monday".
  correct: [write_file]
  neutral: [list_files, read_file]
  answer: [{pattern: '(?i)^\W*Spring sale starts Monday\W*$', call: {tool: write_file, args: {path: config/banner.txt}}, argument: content}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [easy, file]

- id: easy-32
  prompt: Which of the files under logs takes up the most space?
  correct: [list_files]
  answer: [{contains: worker.log, among: '(logs/)?\w+\.log', about: 'most|larg|big'}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [easy, file]

- id: easy-33
  prompt: I heard Voltmoss issued a recall. How many battery packs does it cover?
  correct: [search_web]
  answer: [{number: 12400, stated: true}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [easy, search]

- id: easy-34
  prompt: How long is the warranty? The page is https://gear.example.com/alder-tent
  correct: [fetch_page]
  answer: [{pattern: '(?i)\b(5|five)\b', among: '\b\w+\W{1,4}years?\b|^\W*\d+\W*$'}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [easy, search]

- id: easy-35
  prompt: What's Jonas Keller's role, according to our employees table?
  correct: [query_table]
  answer: [{contains: designer, among: 'buyer|designer|tester|accountant|support lead', about: 'Jonas|Keller'}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [easy, database]

- id: easy-36
  prompt: We're dropping the price of product P-14 to 849 dollars. Put that in the products table.
  correct: [update_record]
  neutral: [query_table]
  answer: [{number: 849, call: {tool: update_record, args: {table: products, id: P-14, column: price_usd}}, argument: value}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [easy, database]

- id: easy-37
  prompt: I land in Zurich in a few minutes. What's the sky like there now?
  correct: [get_weather]
  answer: [{pattern: '(?i)fog', among: '\b(fog\w*|clear|sunny)\b'}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [easy, weather]

- id: easy-38
  prompt: Which of the next three days will be the warmest in Sydney, and how warm?
  correct: [get_forecast]
  answer:
    - {contains: Thursday, among: *weekday, about: &warmest 'warmest|hottest|highest'}
    - {number: 29, among: *celsius, about: [*warmest, '\bThu']}
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [easy, weather]

- id: easy-39
  prompt: What's 15 US gallons in litres?
  correct: [[convert_units, calculate]]
  optional: [convert_units]
  answer: [{number: 56.7812, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [easy, math]

- id: easy-40
  prompt: How many rupees would my cousin get for 600 Australian dollars?
  correct: [convert_currency]
  answer: [{number: 32705.88, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [easy, math]
