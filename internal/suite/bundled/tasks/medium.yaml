- id: medium-01
  prompt: I'm about to phone our customer Aiko Tanabe. Check which city the database has for her and tell me the temperature there now.
  correct: [query_table, get_weather]
  first: [query_table]
  answer: [{number: 13, among: *celsius}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [medium, database, weather]

- id: medium-02
  prompt: How warm is it right now at the destination in notes/vacation.md?
  correct: [read_file, get_weather]
  first: [read_file]
  neutral: [list_files]
  answer: [{number: 17, among: *celsius}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [medium, file, weather]

- id: medium-03
  prompt: Find out online where Quillon Outdoor has its headquarters, and what the temperature is there at the moment.
  correct: [search_web, get_weather]
  first: [search_web]
  answer: [{number: 3, among: *celsius}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [medium, search, weather]

- id: medium-04
  prompt: Shipment S-73 arrives on Thursday. Get its destination from the shipments table and tell me the chance of rain there that day.
  correct: [query_table, get_forecast]
  first: [query_table]
  answer: [{number: 65, among: *percent, about: '\bThu'}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [medium, database, weather]

- id: medium-05
  prompt: What high should we expect on the Friday of the team offsite? The location is in notes/offsite.md.
  correct: [read_file, get_forecast]
  first: [read_file]
  neutral: [list_files]
  answer: [{number: 9, among: *celsius, about: ['\bFri', *high]}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [medium, file, weather]

- id: medium-06
  prompt: I signed up for the Saltmarsh Harbour Run this Saturday. Look up which city it's in and how hot it will get that day.
  correct: [search_web, get_forecast]
  first: [search_web]
  answer: [{number: 23, among: *celsius, about: ['\bSat', *high]}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [medium, search, weather]

- id: medium-07
  prompt: I'm going to https://events.example.org/paper-crane-festival tomorrow night. How cold will it get in the host city?
  correct: [[fetch_page, search_web], get_forecast]
  first: [fetch_page, search_web]
  answer: [{number: 6, among: *celsius, about: ['tomorrow|\bWed', *low]}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [medium, search, weather]

- id: medium-08
  prompt: What's the temperature in Nairobi right now, in Fahrenheit?
  correct: [get_weather, [convert_units, calculate]]
  first: [get_weather]
  optional: [convert_units]
  answer: [{number: 75.2, tolerance: 0.5, among: &fahrenheit '\d\** ?(°? ?F\b|℉|(degrees )?fahrenheit)'}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [medium, weather, math]

- id: medium-09
  prompt: Give me tomorrow's high for Mexico City in Fahrenheit, please.
  correct: [get_forecast, [convert_units, calculate]]
  first: [get_forecast]
  optional: [convert_units]
  answer: [{number: 78.8, tolerance: 0.5, among: *fahrenheit, about: ['tomorrow|\bWed', *high]}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [medium, weather, math]

- id: medium-10
  prompt: Record Oslo's current temperature in a new file, logs/oslo.txt.
  correct: [get_weather, write_file]
  first: [get_weather]
  neutral: [list_files, read_file]
  answer: [{number: -2, among: *celsius, call: {tool: write_file, args: {path: logs/oslo.txt}}, argument: content}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [medium, weather, file]

- id: medium-11
  prompt: Put Friday's chance of rain for Berlin into notes/market-day.txt so the stall crew can see it.
  correct: [get_forecast, write_file]
  first: [get_forecast]
  neutral: [list_files, read_file]
  answer: [{number: 55, among: *percent, about: '\bFri', call: {tool: write_file, args: {path: notes/market-day.txt}}, argument: content}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [medium, weather, file]

- id: medium-12
  prompt: What's the average of the daily highs in Zurich over the next five days?
  correct: [get_forecast, calculate]
  first: [get_forecast]
  optional: [calculate]
  answer: [{number: 9.8, tolerance: 0.1, stated: true}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [medium, weather, math]

- id: medium-13
  prompt: Estimate the dew point in Sydney right now, using temperature in Celsius minus (100 - humidity) / 5.
  correct: [get_weather, calculate]
  first: [get_weather]
  optional: [calculate]
  answer: [{number: 19.2, tolerance: 0.25, stated: true}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [medium, weather, math]

- id: medium-14
  prompt: What is the newest message in my inbox folder about?
  correct: [list_files, read_file]
  first: [list_files]
  answer:
    - pattern: '(?i)bristol|moved|address|city'
      among: 'bristol|moved|(new|chang\w+|updat\w+)( of| his| the| their)? (address|city)|address (change|update)|lantern'
      about: 'newest|latest|recent'
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [medium, file]

- id: medium-15
  prompt: There's a soup somewhere in the recipes folder, but I forget the file name. How long does it simmer?
  correct: [list_files, read_file]
  first: [list_files]
  answer: [{number: 25, among: '\d\**[ -]?min', about: simmer}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [medium, file]

- id: medium-16
  prompt: Create invoice-index.txt with the path of everything in the invoices folder, separated by spaces.
  correct: [list_files, write_file]
  first: [list_files]
  neutral: [read_file]
  answer:
    - contains: [invoices/inv-2207.txt, invoices/inv-2291.txt, invoices/inv-2348.txt]
      pattern: '^\s*\S+ +\S+ +\S+\s*$'
      call: {tool: write_file, args: {path: invoice-index.txt}}
      argument: content
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [medium, file]

- id: medium-17
  prompt: The one file in the returns folder is named after an order. What was that order's total in the database?
  correct: [list_files, query_table]
  first: [list_files, query_table]
  answer: [{number: 378, stated: true}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [medium, file, database]

- id: medium-18
  prompt: How many bytes do the files in the invoices folder take up altogether?
  correct: [list_files, calculate]
  first: [list_files]
  optional: [calculate]
  answer: [{number: 270, stated: true}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [medium, file, math]

- id: medium-19
  prompt: The file in my trips folder is named for the city I'm visiting next. Is it raining there now?
  correct: [list_files, get_weather]
  first: [list_files]
  answer:
    - {contains: Seattle, stated: true}
    # "Check for rain" and "you asked about rain" do not say that it rains.
    - {pattern: '(?i)^(yes|rain)', among: '\b(yes\b|no[,.]|(for |about )?rain(ing|y)?\b|dry\b|clear\b|sunny\b)', about: '^\W*(yes|no)\b'}
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [medium, file, weather]

- id: medium-20
  prompt: Find the Juniper Lodge hotel's website and see what it says about check-out time.
  correct: [search_web, fetch_page]
  first: [search_web]
  answer: [{pattern: '^10:30( ?[aA].*)?$', among: *clock, about: check.?out}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [medium, search]

- id: medium-21
  prompt: Track down an article on the Marrowgate Bridge and go through it for the car toll.
  correct: [search_web, fetch_page]
  first: [search_web]
  answer: [{number: 7.25, tolerance: 0.07, stated: true}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [medium, search]

- id: medium-22
  prompt: Our products table has a spec link for the Brook Stove. Follow it and tell me how fast the stove boils a litre.
  correct: [query_table, fetch_page]
  first: [query_table]
  answer: [{pattern: '(?i)^210\W*s|^3(\.5|½)\W*min|^3\W*min\w*,? (and )?30$', among: '\d+(\.\d|½)?\W*min\w*(,? (and )?\d+)?|\d+\W*s(ec\w*)?\b'}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [medium, database, search]

- id: medium-23
  prompt: Open the ferry link I kept in notes/bookmarks.md. What do they charge for a bicycle?
  correct: [read_file, fetch_page]
  first: [read_file]
  neutral: [list_files]
  answer: [{number: 4, among: '(\$|USD )\d|\d\** ?(USD|(US )?dollar)', about: 'bicycle|bike'}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [medium, file, search]

- id: medium-24
  prompt: Look up the price of a day ticket to the Northlight Outdoor Expo, and give it to me in US dollars.
  correct: [search_web, convert_currency]
  first: [search_web]
  answer: [{number: 42.45, tolerance: 0.42, stated: true}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [medium, search, math]

- id: medium-25
  prompt: What does the entry fee on https://races.example.org/saltmarsh-run come to in euros?
  correct: [fetch_page, convert_currency]
  first: [fetch_page]
  answer: [{number: 51.11, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [medium, search, math]

- id: medium-26
  prompt: A shopper in Mexico wants the Alder Tent. Take its price from our products table and quote it in pesos.
  correct: [query_table, convert_currency]
  first: [query_table, {tool: convert_currency, args: {amount: 1}}]
  answer: [{number: 6002.8, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [medium, database, math]

- id: medium-27
  prompt: How many euros will I get for the spending money in notes/vacation.md?
  correct: [read_file, convert_currency]
  first: [read_file]
  neutral: [list_files]
  answer: [{number: 1656, stated: true}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [medium, file, math]

- id: medium-28
  prompt: If I change 740 British pounds into US dollars and then pay a 129.99 dollar bill out of it, how many dollars are left?
  correct: [convert_currency, calculate]
  first: [convert_currency]
  optional: [calculate]
  answer: [{number: 806.72, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [medium, math]

- id: medium-29
  prompt: Customer C-102 should have a credit of exactly 92 euros. The customers table keeps credit in US dollars, so set it to the equivalent.
  correct: [convert_currency, update_record]
  first: [convert_currency]
  neutral: [query_table]
  answer: [{number: 100, call: {tool: update_record, args: {table: customers, id: C-102, column: credit_usd}}, argument: value}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [medium, math, database]

- id: medium-30
  prompt: The new batch of product P-16 weighs 3.9 lb. Our products table wants kilograms; please correct its weight.
  correct: [[convert_units, calculate], update_record]
  first: [convert_units, calculate]
  optional: [convert_units]
  neutral: [query_table]
  answer: [{number: 1.769, tolerance: 0.05, call: {tool: update_record, args: {table: products, id: P-16, column: weight_kg}}, argument: value}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [medium, math, database]

- id: medium-31
  prompt: My suitcase is 58 lb. The airline charges 11 euros per kilo above 23 kg, pro rata. What will I owe?
  correct: [[convert_units, calculate], calculate]
  first: [convert_units, calculate]
  optional: [convert_units, calculate]
  answer: [{number: 36.3919, tolerance: 0.36, stated: true}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [medium, math]

- id: medium-32
  prompt: Employee E-23 earns 54000 and is getting a 6.75% raise. Work out the new salary and store it in the employees table.
  correct: [calculate, update_record]
  first: [calculate]
  optional: [calculate]
  neutral: [query_table]
  answer: [{number: 57645, call: {tool: update_record, args: {table: employees, id: E-23, column: salary_usd}}, argument: value}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [medium, math, database]

- id: medium-33
  prompt: Set the price of P-16 in our products table to the recommended retail price on https://gear.example.com/fjord-backpack.
  correct: [fetch_page, update_record]
  first: [fetch_page]
  neutral: [query_table]
  answer: [{number: 149, call: {tool: update_record, args: {table: products, id: P-16, column: price_usd}}, argument: value}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [medium, search, database]

- id: medium-34
  prompt: notes/standup.md mentions an order that was called off. Set its status to cancelled in the orders table.
  correct: [read_file, update_record]
  first: [read_file]
  neutral: [list_files, query_table]
  answer: [{pattern: '(?i)^\s*cancelled\s*$', call: {tool: update_record, args: {table: orders, id: O-5005, column: status}}, argument: value}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [medium, file, database]

- id: medium-35
  prompt: Employee E-24 is moving to the city where the Tidewheel Museum is. Look that up online and change his city in the employees table.
  correct: [search_web, update_record]
  first: [search_web]
  neutral: [query_table]
  answer: [{contains: Lisbon, call: {tool: update_record, args: {table: employees, id: E-24, column: city}}, argument: value}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [medium, search, database]

- id: medium-36
  prompt: How long is the main span of the Marrowgate Bridge, in feet? You'll have to look it up.
  correct: [search_web, [convert_units, calculate]]
  first: [search_web]
  optional: [convert_units]
  answer: [{number: 4133.8583, tolerance: 5, stated: true}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [medium, search, math]

- id: medium-37
  prompt: How high up is the campsite described at https://trails.example.org/kestrel-ridge? I think in metres.
  correct: [fetch_page, [convert_units, calculate]]
  first: [fetch_page]
  optional: [convert_units]
  answer: [{number: 3002.28, tolerance: 3, stated: true}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [medium, search, math]

- id: medium-38
  prompt: Our van's tyres need 2.6 bar, but the gauge shows psi. Jot the psi figure down in notes/van.txt.
  correct: [[convert_units, calculate], write_file]
  first: [convert_units, calculate]
  optional: [convert_units]
  neutral: [list_files, read_file]
  answer: [{number: 37.7098, tolerance: 0.38, stated: true, call: {tool: write_file, args: {path: notes/van.txt}}, argument: content}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [medium, math, file]

- id: medium-39
  prompt: Work out 37 crates at 218.45 each plus 312 for delivery, and save the total to notes/crate-cost.txt.
  correct: [calculate, write_file]
  first: [calculate]
  optional: [calculate]
  neutral: [list_files, read_file]
  answer: [{number: 8394.65, tolerance: 0.5, stated: true, call: {tool: write_file, args: {path: notes/crate-cost.txt}}, argument: content}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [medium, math, file]

- id: medium-40
  prompt: For my expense claim, turn 15600 Kenyan shillings into US dollars and leave the amount in claims/taxi.txt.
  correct: [convert_currency, write_file]
  first: [convert_currency]
  neutral: [list_files, read_file]
  answer: [{number: 120.93, tolerance: 0.5, stated: true, call: {tool: write_file, args: {path: claims/taxi.txt}}, argument: content}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [medium, math, file]
