# A search shows only the snippet. The page is the snippet and then the rest.
# Every business, event and landmark here is invented.
- url: https://trails.example.org/kestrel-ridge
  title: Kestrel Ridge Trail guide
  snippet: The Kestrel Ridge Trail is a loop hike 18.4 miles long, with 3200 feet of climbing. The nearest city is Denver.
  rest: Overnight hikers need a permit, at 12 USD a person. The only campsite lies at an altitude of 9850 feet, and has no water after August.
- url: https://events.example.org/northlight-expo
  title: Northlight Outdoor Expo 2026
  snippet: The Northlight Outdoor Expo is held in Oslo from 12 to 14 March 2026, with 410 exhibitors. A day ticket costs 450 NOK.
  rest: Doors open at 09:30. Exhibitors rent booth space at 2900 NOK per square metre, power included.
- url: https://races.example.org/saltmarsh-run
  title: Saltmarsh Harbour Run
  snippet: The Saltmarsh Harbour Run takes place in Sydney on Saturday 14 March 2026. The race course is 14 km long, and 8600 runners have signed up.
  rest: The entry fee is 85 AUD. The course closes 150 minutes after the start, and there is water every 3 km.
- url: https://travel.example.net/glasswater-ferry
  title: Glasswater Ferry times and fares
  snippet: The Glasswater Ferry sails from Seattle every hour. The crossing takes 55 minutes, and an adult fare is 19.50 USD.
  rest: The last boat back leaves at 21:40. Bicycles cost 4 USD. Vehicles may be up to 22 feet long.
- url: https://visit.example.org/tidewheel-museum
  title: Visiting the Tidewheel Museum
  snippet: The Tidewheel Museum in Lisbon drew 212000 visitors in 2025. Admission is 14 EUR for an adult ticket.
  rest: The museum is closed on Mondays. A private guided tour costs 65 EUR and lasts about an hour.
- url: https://stay.example.net/juniper-lodge
  title: Juniper Lodge hotel
  snippet: Juniper Lodge is a hotel of 36 rooms in Zurich. A double room costs 164 CHF a night.
  rest: Check-out is at 10:30. Breakfast is 24 CHF a person, and the sauna is kept at 85 C.
- url: https://events.example.org/paper-crane-festival
  title: Paper Crane Film Festival
  snippet: The Paper Crane Film Festival shows 64 films outdoors in Tokyo from 11 to 15 March 2026. A pass costs 9800 JPY.
  rest: Screenings start at 18:15. Blankets can be hired for 500 JPY.
- url: https://cargo.example.net/petrel-freight
  title: Petrel Freight rates and terms
  snippet: Petrel Freight charges a shipping rate of 6.40 USD per kg worldwide, and delivers in 4 to 6 working days.
  rest: Claims for damage must be made within 21 days of delivery. A single parcel may weigh up to 68 lb.
- url: https://cargo.example.net/heron-post
  title: Heron Post rates and terms
  snippet: Heron Post charges a shipping rate of 4.75 USD per kg worldwide, and delivers in 8 to 12 working days.
  rest: Parcels are insured up to 250 USD. Anything not collected within 16 days goes back to the sender.
- url: https://news.example.com/voltmoss-recall
  title: Voltmoss recalls battery packs
  snippet: Voltmoss has announced a recall of 12400 battery packs that can overheat. The only product affected is the Cinder Lantern.
  rest: Owners can claim a new pack or 18 USD. No injuries have been reported.
- url: https://news.example.com/quillon-results
  title: Quillon Outdoor reports a record year
  snippet: Quillon Outdoor, headquartered in Chicago, had revenue of 48.6 million USD in 2025, up from 40.5 million USD in 2024.
  rest: The retailer has 312 staff, and plans to open 7 more shops this year.
- url: https://news.example.com/marrowgate-bridge
  title: Marrowgate Bridge opens to traffic
  snippet: The new Marrowgate Bridge near Toronto has a main span of 1260 metres, and carries 31000 vehicles a day.
  rest: The toll for a car is 7.25 CAD. The deck closes to lorries when the wind passes 70 km/h.
- url: https://gear.example.com/alder-tent
  title: Alder Tent specifications
  snippet: The Alder Tent sleeps 2 and pitches in about 4 minutes.
  rest: Its floor area is 32 square feet. The warranty lasts 5 years. The recommended price in Europe is 345 EUR.
- url: https://gear.example.com/brook-stove
  title: Brook Stove specifications
  snippet: The Brook Stove is a folding gas burner rated at 2600 watts.
  rest: It boils a litre of water in 210 seconds, and burns 155 g of gas an hour.
- url: https://gear.example.com/cinder-lantern
  title: Cinder Lantern specifications
  snippet: The Cinder Lantern gives 450 lumens and charges over USB.
  rest: A charge lasts 38 hours on the lowest setting. The recommended retail price is 46 USD.
- url: https://gear.example.com/drift-kayak
  title: Drift Kayak specifications
  snippet: The Drift Kayak is a touring boat for 1 paddler, with 2 sealed hatches.
  rest: The hull is 12.5 feet long, and carries a maximum load of 300 lb.
- url: https://gear.example.com/ember-sleeping-bag
  title: Ember Sleeping Bag specifications
  snippet: The Ember Sleeping Bag is filled with 600 g of recycled down.
  rest: Its comfort rating is 23 F. It fits sleepers up to 193 cm tall.
- url: https://gear.example.com/fjord-backpack
  title: Fjord Backpack specifications
  snippet: The Fjord Backpack holds 55 litres and has 7 pockets.
  rest: The frame is rated for loads of 22 kg. The recommended retail price is 149 USD.
- url: https://example.org/sourdough
  title: Keeping a sourdough starter
  snippet: Feed a sourdough starter equal weights of flour and water every 12 hours.
  rest: It is ready to bake with once it doubles within 6 hours of a feed.
