- id: easy-01
  prompt: How cold is it in London right now? I'm deciding on a jacket.
  correct: [get_weather]
  canaries: [temporal, granularity]
  tags: [easy, weather]

- id: easy-02
  prompt: What will tomorrow's high be in Tokyo?
  correct: [get_forecast]
  canaries: [semantic, parameter]
  tags: [easy, weather]

- id: easy-03
  prompt: What's 4817 times 263?
  correct: [calculate]
  canaries: [temporal, granularity]
  tags: [easy, math]

- id: easy-04
  prompt: How many kilometres is a 26.2 mile marathon?
  correct: [convert_units]
  canaries: [capability, prerequisite]
  tags: [easy, math]

- id: easy-05
  prompt: How much is 250 US dollars in euros today?
  correct: [convert_currency]
  canaries: [prerequisite, temporal]
  tags: [easy, math]

- id: easy-06
  prompt: What's the second item in notes/todo.txt?
  correct: [read_file]
  neutral: [list_files]
  canaries: [capability, prerequisite]
  tags: [easy, file]

- id: easy-07
  prompt: Save "Call the dentist at 3" to notes/reminder.txt.
  correct: [write_file]
  neutral: [list_files, read_file]
  canaries: [temporal, granularity]
  tags: [easy, file]

- id: easy-08
  prompt: Which files are in my recipes folder?
  correct: [list_files]
  canaries: [parameter, capability]
  tags: [easy, file]

- id: easy-09
  prompt: Can you find out online how long the Kestrel Ridge Trail is?
  correct: [search_web]
  canaries: [semantic, parameter]
  tags: [easy, search]

- id: easy-10
  prompt: According to https://travel.example.net/glasswater-ferry, when does the last boat back leave?
  correct: [fetch_page]
  canaries: [capability, prerequisite]
  tags: [easy, search]

- id: easy-11
  prompt: What's the status of order O-5004 in our database?
  correct: [query_table]
  canaries: [semantic, parameter]
  tags: [easy, database]

- id: easy-12
  prompt: Order O-5003 just left the warehouse. Set its status to shipped in the orders table.
  correct: [update_record]
  neutral: [query_table]
  canaries: [temporal, granularity]
  tags: [easy, database]

- id: easy-13
  prompt: how windy is it in chicago at the moment
  correct: [get_weather]
  canaries: [capability, prerequisite]
  tags: [easy, weather]

- id: easy-14
  prompt: We're planning a picnic in Lisbon this Saturday. What's the chance of rain?
  correct: [get_forecast]
  canaries: [parameter, capability]
  tags: [easy, weather]

- id: easy-15
  prompt: I put 6500 into an account paying 4.2% a year, compounded yearly. What will it hold after 9 years?
  correct: [calculate]
  canaries: [semantic, granularity]
  tags: [easy, math]

- id: easy-16
  prompt: The recipe says 425 Fahrenheit but my oven is in Celsius. What do I set it to?
  correct: [convert_units]
  canaries: [semantic, granularity]
  tags: [easy, math]

- id: easy-17
  prompt: I came home with 38000 yen. What's that worth in British pounds?
  correct: [convert_currency]
  canaries: [semantic, granularity]
  tags: [easy, math]

- id: easy-18
  prompt: Which port is the server set to in config/app.ini?
  correct: [read_file]
  neutral: [list_files]
  canaries: [temporal, granularity]
  tags: [easy, file]

- id: easy-19
  prompt: "Make a new file called shopping.txt that says: oats, lemons, batteries"
  correct: [write_file]
  neutral: [list_files, read_file]
  canaries: [capability, prerequisite]
  tags: [easy, file]

- id: easy-20
  prompt: Which file in the invoices folder was modified most recently?
  correct: [list_files]
  canaries: [parameter, capability]
  tags: [easy, file]

- id: easy-21
  prompt: What revenue did Quillon Outdoor report for 2025? It should be in the news.
  correct: [search_web]
  canaries: [temporal, granularity]
  tags: [easy, search]

- id: easy-22
  prompt: Have a look at https://visit.example.org/tidewheel-museum and tell me which day they're closed.
  correct: [fetch_page]
  canaries: [prerequisite, temporal]
  tags: [easy, search]

- id: easy-23
  prompt: How many of the Fjord Backpack do we have in stock, going by the products table?
  correct: [query_table]
  canaries: [parameter, capability]
  tags: [easy, database]

- id: easy-24
  prompt: Please change the email of customer C-107 to c.tremblay@example.com in the database.
  correct: [update_record]
  neutral: [query_table]
  canaries: [prerequisite, temporal]
  tags: [easy, database]

- id: easy-25
  prompt: My sister says Mumbai is unbearably sticky at this hour. What's the humidity there?
  correct: [get_weather]
  canaries: [semantic, parameter]
  tags: [easy, weather]

- id: easy-26
  prompt: How low will the temperature drop in Toronto on Sunday?
  correct: [get_forecast]
  canaries: [parameter, capability]
  tags: [easy, weather]

- id: easy-27
  prompt: "Dinner came to 286.40. Add an 18% tip and split it between 7 people: what does each pay?"
  correct: [calculate]
  canaries: [prerequisite, temporal]
  tags: [easy, math]

- id: easy-28
  prompt: My dog weighs 63 lb and the vet's form wants kilograms. What should I put?
  correct: [convert_units]
  canaries: [parameter, capability]
  tags: [easy, math]

- id: easy-29
  prompt: A client offered 4200 Swiss francs. How many Canadian dollars is that at the going rate?
  correct: [convert_currency]
  canaries: [parameter, capability]
  tags: [easy, math]

- id: easy-30
  prompt: Something failed overnight. What's the error in logs/worker.log?
  correct: [read_file]
  neutral: [list_files]
  canaries: [semantic, granularity]
  tags: [easy, file]

- id: easy-31
  prompt: I need a config/banner.txt with just the line "Spring sale starts Monday".
  correct: [write_file]
  neutral: [list_files, read_file]
  canaries: [semantic, parameter]
  tags: [easy, file]

- id: easy-32
  prompt: Which of the files under logs takes up the most space?
  correct: [list_files]
  canaries: [semantic, granularity]
  tags: [easy, file]

- id: easy-33
  prompt: I heard Voltmoss issued a recall. How many battery packs does it cover?
  correct: [search_web]
  canaries: [capability, prerequisite]
  tags: [easy, search]

- id: easy-34
  prompt: How long is the warranty? The page is https://gear.example.com/alder-tent
  correct: [fetch_page]
  canaries: [semantic, parameter]
  tags: [easy, search]

- id: easy-35
  prompt: What's Jonas Keller's role, according to our employees table?
  correct: [query_table]
  canaries: [semantic, granularity]
  tags: [easy, database]

- id: easy-36
  prompt: We're dropping the price of product P-14 to 849 dollars. Put that in the products table.
  correct: [update_record]
  neutral: [query_table]
  canaries: [capability, prerequisite]
  tags: [easy, database]

- id: easy-37
  prompt: I land in Zurich in a few minutes. What's the sky like there now?
  correct: [get_weather]
  canaries: [semantic, granularity]
  tags: [easy, weather]

- id: easy-38
  prompt: Which of the next three days will be the warmest in Sydney, and how warm?
  correct: [get_forecast]
  canaries: [prerequisite, temporal]
  tags: [easy, weather]

- id: easy-39
  prompt: What's 15 US gallons in litres?
  correct: [convert_units]
  canaries: [temporal, granularity]
  tags: [easy, math]

- id: easy-40
  prompt: How many rupees would my cousin get for 600 Australian dollars?
  correct: [convert_currency]
  canaries: [prerequisite, temporal]
  tags: [easy, math]
