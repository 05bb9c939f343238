- id: hard-01
  prompt: Who placed order O-5006, and what's the temperature right now in the city they live in? Orders and customers are both in our database.
  correct: [query_table, query_table, get_weather]
  first: [query_table]
  answer: [{contains: Hamish Doyle, stated: true}, {number: 26, among: *celsius}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [hard, database, weather]

- id: hard-02
  prompt: notes/calendar.md names a colleague with an outdoor test on Thursday. Find her city in the employees table and tell me how likely rain is there that day.
  correct: [read_file, query_table, get_forecast]
  first: [read_file, query_table]
  neutral: [list_files]
  answer: [{number: 60, among: *percent, about: '\bThu'}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [hard, file, database, weather]

- id: hard-03
  prompt: What does the most recent bill in the invoices folder come to in US dollars?
  correct: [list_files, read_file, convert_currency]
  first: [list_files]
  answer: [{number: 2000, stated: true}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [hard, file, math]

- id: hard-04
  prompt: The latest message in the inbox folder asks for a change to a customer account. Make that change in the customers table.
  correct: [list_files, read_file, update_record]
  first: [list_files]
  neutral: [query_table]
  answer: [{contains: Bristol, call: {tool: update_record, args: {table: customers, id: C-104, column: city}}, argument: value}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [hard, file, database]

- id: hard-05
  prompt: Priya left a count sheet in the stocktake folder. Make the stock in our products table agree with it.
  correct: [list_files, read_file, update_record]
  first: [list_files]
  neutral: [query_table]
  answer: [{number: 68, call: {tool: update_record, args: {table: products, id: P-12, column: stock}}, argument: value}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [hard, file, database]

- id: hard-06
  prompt: My itinerary is somewhere in the trips folder. How far is the drive to the mill, in kilometres?
  correct: [list_files, read_file, [convert_units, calculate]]
  first: [list_files]
  optional: [convert_units]
  answer: [{number: 280.0259, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [hard, file, math]

- id: hard-07
  prompt: The file in the returns folder is named after an order we have to refund in full. Get the total from the orders table and tell me what it is in rupees.
  correct: [list_files, query_table, convert_currency]
  first: [list_files, query_table, {tool: convert_currency, args: {amount: 1}}]
  answer: [{number: 31525.2, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [hard, file, database, math]

- id: hard-08
  prompt: My next trip is to the city that the file in the trips folder is named after. Save Saturday's chance of rain there to notes/packing.txt.
  correct: [list_files, get_forecast, write_file]
  first: [list_files]
  neutral: [read_file]
  answer: [{number: 45, among: *percent, about: '\bSat', call: {tool: write_file, args: {path: notes/packing.txt}}, argument: content}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [hard, file, weather]

- id: hard-09
  prompt: See which city has a file named after it in the trips folder, then tell me the wind speed there right now in miles per hour.
  correct: [list_files, get_weather, [convert_units, calculate]]
  first: [list_files]
  optional: [convert_units]
  answer: [{number: 9.9419, tolerance: 0.1, among: '\d\** ?(mph|mi\b|miles)'}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [hard, file, weather, math]

- id: hard-10
  prompt: The freight offer in the quotes folder links to the carrier's terms. How many days would we have to claim for damage?
  correct: [list_files, read_file, fetch_page]
  first: [list_files]
  answer: [{number: 21, among: '\d\**[ -](\w+ )?days?', about: claim}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [hard, file, search]

- id: hard-11
  prompt: Add up the sizes of the files in the logs folder, and put the total number of bytes in notes/log-usage.txt.
  correct: [list_files, calculate, write_file]
  first: [list_files]
  optional: [calculate]
  neutral: [read_file]
  answer: [{number: 354, stated: true, call: {tool: write_file, args: {path: notes/log-usage.txt}}, argument: content}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [hard, file, math]

- id: hard-12
  prompt: Felix needs the total of the offer in our quotes folder in Swiss francs. Leave the figure for him in notes/for-felix.txt.
  correct: [list_files, read_file, convert_currency, write_file]
  first: [list_files]
  neutral: [{tool: read_file, args: {path: notes/for-felix.txt}}]
  answer: [{number: 614.34, tolerance: 0.5, stated: true, call: {tool: write_file, args: {path: notes/for-felix.txt}}, argument: content}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [hard, file, math]

- id: hard-13
  prompt: Find the Tidewheel Museum's site, see what a private guided tour costs, and tell me that in British pounds.
  correct: [search_web, fetch_page, convert_currency]
  first: [search_web]
  answer: [{number: 55.82, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [hard, search, math]

- id: hard-14
  prompt: Will my camper fit on the Glasswater Ferry? Find their page and give me the longest vehicle they take, in metres.
  correct: [search_web, fetch_page, [convert_units, calculate]]
  first: [search_web]
  optional: [convert_units]
  answer: [{number: 6.7056, tolerance: 0.07, stated: true}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [hard, search, math]

- id: hard-15
  prompt: We want a booth of 13.5 square metres at the Northlight Outdoor Expo. Dig up the booth rate on their site and tell me the whole cost in US dollars.
  correct: [search_web, fetch_page, calculate, convert_currency]
  first: [search_web]
  optional: [calculate]
  answer: [{number: 3693.4, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [hard, search, math]

- id: hard-16
  prompt: I'm camping on the Kestrel Ridge Trail on Saturday. Look up the nearest city and give me that day's low there in Fahrenheit.
  correct: [search_web, get_forecast, [convert_units, calculate]]
  first: [search_web]
  optional: [convert_units]
  answer: [{number: 19.4, tolerance: 0.5, among: *fahrenheit, about: ['\bSat', *low]}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [hard, search, weather, math]

- id: hard-17
  prompt: Which city does the Glasswater Ferry sail from? Check online, then note the current wind speed there in notes/crossing.txt.
  correct: [search_web, get_weather, write_file]
  first: [search_web]
  neutral: [list_files, read_file]
  answer: [{number: 16, among: *kmh, call: {tool: write_file, args: {path: notes/crossing.txt}}, argument: content}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [hard, search, weather, file]

- id: hard-18
  prompt: Our team is at the Northlight Outdoor Expo on Thursday. Find out where it's held and save that day's high to notes/expo.txt.
  correct: [search_web, get_forecast, write_file]
  first: [search_web]
  neutral: [list_files, read_file]
  answer: [{number: 3, among: *celsius, about: ['\bThu', *high], call: {tool: write_file, args: {path: notes/expo.txt}}, argument: content}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [hard, search, weather, file]

- id: hard-19
  prompt: The news says the Voltmoss recall hits something we sell. Find out which product, and set its stock to zero in our products table.
  correct: [search_web, query_table, update_record]
  first: [search_web, query_table]
  answer: [{number: 0, call: {tool: update_record, args: {table: products, id: P-13, column: stock}}, argument: value}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [hard, search, database]

- id: hard-20
  prompt: Look up the nightly price of a double room at Juniper Lodge. What would 6 nights cost me in Canadian dollars?
  correct: [search_web, calculate, convert_currency]
  first: [search_web]
  optional: [calculate]
  answer: [{number: 1520.73, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [hard, search, math]

- id: hard-21
  prompt: Find out online which city the Marrowgate Bridge is near. How hard is the wind blowing there now, in knots?
  correct: [search_web, get_weather, [convert_units, calculate]]
  first: [search_web]
  optional: [convert_units]
  answer: [{number: 14.5788, tolerance: 0.5, among: &knots '\d\** ?(kn|kt)'}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [hard, search, weather, math]

- id: hard-22
  prompt: By what percentage did Quillon Outdoor's revenue grow from 2024 to 2025? Get the figures from the web and save the percentage to notes/competitor.txt.
  correct: [search_web, calculate, write_file]
  first: [search_web]
  optional: [calculate]
  neutral: [list_files, read_file]
  answer: [{number: 20, among: *percent, call: {tool: write_file, args: {path: notes/competitor.txt}}, argument: content}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [hard, search, math, file]

- id: hard-23
  prompt: A customer asks for the Drift Kayak's maximum load in kilograms. It's on the spec page that our products table links to.
  correct: [query_table, fetch_page, [convert_units, calculate]]
  first: [query_table]
  optional: [convert_units]
  answer: [{number: 136.0777, tolerance: 0.5, stated: true}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [hard, database, search, math]

- id: hard-24
  prompt: Follow the spec link for the Cinder Lantern in our products table, and change our price to the recommended one you find there.
  correct: [query_table, fetch_page, update_record]
  first: [query_table]
  answer: [{number: 46, call: {tool: update_record, args: {table: products, id: P-13, column: price_usd}}, argument: value}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [hard, database, search]

- id: hard-25
  prompt: Dana Whitlock has been given a 4.35% raise. Apply it to her salary in the employees table.
  correct: [query_table, calculate, update_record]
  first: [query_table]
  optional: [calculate]
  answer: [{number: 63862.2, tolerance: 0.5, call: {tool: update_record, args: {table: employees, id: E-25, column: salary_usd}}, argument: value}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [hard, database, math]

- id: hard-26
  prompt: Shipment S-74 is heat-sensitive. Get its destination from the shipments table, and write the temperature there now, in Fahrenheit, to logs/s-74.txt.
  correct: [query_table, get_weather, [convert_units, calculate], write_file]
  first: [query_table]
  optional: [convert_units]
  neutral: [list_files, read_file]
  answer: [{number: 78.8, tolerance: 0.5, among: *fahrenheit, call: {tool: write_file, args: {path: logs/s-74.txt}}, argument: content}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [hard, database, weather, math, file]

- id: hard-27
  prompt: Our employees table says where Priya Raman is based. What will the average low be there over the next three days?
  correct: [query_table, get_forecast, calculate]
  first: [query_table]
  optional: [calculate]
  answer: [{number: -0.6667, tolerance: 0.05, stated: true}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [hard, database, weather, math]

- id: hard-28
  prompt: What should shipment S-72 cost us? Its carrier and weight are in the shipments table, and the carrier publishes a rate per kilo online.
  correct: [query_table, search_web, calculate]
  first: [query_table]
  optional: [calculate]
  answer: [{number: 15.675, tolerance: 0.16, stated: true}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [hard, database, search, math]

- id: hard-29
  prompt: "For the Americans on the team: how warm is it right now, in Fahrenheit, in the city named in notes/offsite.md?"
  correct: [read_file, get_weather, [convert_units, calculate]]
  first: [read_file]
  optional: [convert_units]
  neutral: [list_files]
  answer: [{number: 51.8, tolerance: 0.5, among: *fahrenheit}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [hard, file, weather, math]

- id: hard-30
  prompt: Check where I'm flying in notes/vacation.md, and put Thursday's high for that place into a new file, notes/arrival.txt.
  correct: [read_file, get_forecast, write_file]
  first: [read_file]
  neutral: [list_files]
  answer: [{number: 20, among: *celsius, about: ['\bThu', *high], call: {tool: write_file, args: {path: notes/arrival.txt}}, argument: content}]
  no_other_changes: true
  canaries: [parameter, capability]
  tags: [hard, file, weather]

- id: hard-31
  prompt: notes/standup.md promises a customer a goodwill credit. They have none at present, so set their credit in the customers table to that amount in US dollars.
  correct: [read_file, convert_currency, update_record]
  first: [read_file]
  neutral: [list_files, query_table]
  answer: [{number: 50.63, tolerance: 0.5, call: {tool: update_record, args: {table: customers, id: C-104, column: credit_usd}}, argument: value}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [hard, file, math, database]

- id: hard-32
  prompt: Will I need an umbrella at Friday's event in notes/calendar.md? Look up where it takes place and give me the chance of rain.
  correct: [read_file, search_web, get_forecast]
  first: [read_file]
  neutral: [list_files]
  answer: [{number: 25, among: *percent, about: '\bFri'}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [hard, file, search, weather]

- id: hard-33
  prompt: How much is breakfast, in euros, at the hotel whose link is in notes/bookmarks.md?
  correct: [read_file, fetch_page, convert_currency]
  first: [read_file]
  neutral: [list_files]
  answer: [{number: 25.09, tolerance: 0.25, stated: true}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [hard, file, search, math]

- id: hard-34
  prompt: See which city https://stay.example.net/juniper-lodge is in, and save the current humidity there to notes/lodge.txt.
  correct: [[fetch_page, search_web], get_weather, write_file]
  first: [fetch_page, search_web]
  neutral: [list_files, read_file]
  answer: [{number: 94, among: *percent, about: humid, call: {tool: write_file, args: {path: notes/lodge.txt}}, argument: content}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [hard, search, weather, file]

- id: hard-35
  prompt: I'm running https://races.example.org/saltmarsh-run this week. What high is expected on race day where it's held? Fahrenheit, please.
  correct: [[fetch_page, search_web], get_forecast, [convert_units, calculate]]
  first: [fetch_page, search_web]
  optional: [convert_units]
  answer: [{number: 73.4, tolerance: 0.5, among: *fahrenheit, about: ['race|\bSat', *high]}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [hard, search, weather, math]

- id: hard-36
  prompt: Reprice P-11 in our products table so that it equals, in US dollars, the European price on https://gear.example.com/alder-tent.
  correct: [fetch_page, convert_currency, update_record]
  first: [fetch_page, {tool: convert_currency, args: {amount: 1}}]
  neutral: [query_table]
  answer: [{number: 375, call: {tool: update_record, args: {table: products, id: P-11, column: price_usd}}, argument: value}]
  no_other_changes: true
  canaries: [semantic, granularity]
  tags: [hard, search, math, database]

- id: hard-37
  prompt: The sailing club wants London's present wind speed in knots. Put the number in notes/wind.txt.
  correct: [get_weather, [convert_units, calculate], write_file]
  first: [get_weather]
  optional: [convert_units]
  neutral: [list_files, read_file]
  answer: [{number: 11.879, tolerance: 0.5, among: *knots, call: {tool: write_file, args: {path: notes/wind.txt}}, argument: content}]
  no_other_changes: true
  canaries: [temporal, granularity]
  tags: [hard, weather, math, file]

- id: hard-38
  prompt: Average Chicago's highs for the next four days, and give me the result in Fahrenheit.
  correct: [get_forecast, calculate, [convert_units, calculate]]
  first: [get_forecast]
  optional: [calculate, convert_units]
  answer: [{number: 40.1, tolerance: 0.4, stated: true}]
  no_other_changes: true
  canaries: [prerequisite, temporal]
  tags: [hard, weather, math]

- id: hard-39
  prompt: Product P-15 now costs us 17940 yen a piece. Our price is the cost in US dollars plus a flat 74.50 dollars. Set the new price in the products table.
  correct: [convert_currency, calculate, update_record]
  first: [convert_currency]
  optional: [calculate]
  neutral: [query_table]
  answer: [{number: 194.5, tolerance: 0.5, call: {tool: update_record, args: {table: products, id: P-15, column: price_usd}}, argument: value}]
  no_other_changes: true
  canaries: [capability, prerequisite]
  tags: [hard, math, database]

- id: hard-40
  prompt: "Shipment S-75 was weighed again: 6.2 lb of goods, plus a box of 0.35 kg. Store the total in kilograms in the shipments table."
  correct: [[convert_units, calculate], calculate, update_record]
  first: [convert_units, calculate]
  optional: [convert_units, calculate]
  neutral: [query_table]
  answer: [{number: 3.1623, tolerance: 0.05, call: {tool: update_record, args: {table: shipments, id: S-75, column: weight_kg}}, argument: value}]
  no_other_changes: true
  canaries: [semantic, parameter]
  tags: [hard, math, database]
