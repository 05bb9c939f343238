- path: LICENSE
  modified: "2025-01-06"
  content: |
    The documents in this workspace belong to Larkspur Outfitters.
    Staff may copy them for company business. Others should ask legal@example.com.
- path: config/app.ini
  modified: "2026-02-17"
  content: |
    [server]
    host = shop.example.com
    port = 8443
    timeout_seconds = 45

    [mail]
    sender = orders@example.com
- path: inbox/msg-8f31.txt
  modified: "2026-03-02"
  content: |
    From: aiko.tanabe@example.com
    Subject: Lanterns

    Thanks for sending order O-5002 so quickly. The club is looking forward to them.
- path: inbox/msg-c47a.txt
  modified: "2026-03-09"
  content: |
    From: owen.pritchard@example.com
    Subject: New address

    I have moved to Bristol. Please change the city on my account, C-104.
- path: invoices/inv-2207.txt
  modified: "2026-01-14"
  content: |
    Invoice 2207 from Tarnwick Textiles
    Ripstop nylon, 120 m
    Total: 960 GBP
    Due: 2026-02-13
- path: invoices/inv-2291.txt
  modified: "2026-02-11"
  content: |
    Invoice 2291 from Okuda Fasteners
    Waterproof zips, 800 pieces
    Total: 214000 JPY
    Due: 2026-03-13
- path: invoices/inv-2348.txt
  modified: "2026-03-05"
  content: |
    Invoice 2348 from Brenvik Alloys
    Tent poles, 230 sets
    Total: 1840 EUR
    Due: 2026-04-04
- path: logs/api.log
  modified: "2026-03-10"
  content: |
    2026-03-10 06:00:02 INFO listening on port 8443
    2026-03-10 08:14:51 INFO served 1284 requests
- path: logs/worker.log
  modified: "2026-03-10"
  content: |
    2026-03-10 02:00:00 INFO nightly export started
    2026-03-10 02:03:17 INFO exported 8 orders
    2026-03-10 02:03:44 WARN label printer is slow to answer
    2026-03-10 02:04:14 ERROR label printer timed out
    2026-03-10 02:04:15 INFO nightly export finished with 1 error
- path: notes/bookmarks.md
  modified: "2026-02-26"
  content: |
    # Bookmarks
    - Ferry: https://travel.example.net/glasswater-ferry
    - Museum: https://visit.example.org/tidewheel-museum
    - Hotel: https://stay.example.net/juniper-lodge
- path: notes/calendar.md
  modified: "2026-03-08"
  content: |
    # This week
    Wednesday: video call with Wanjiru Kamau about her outdoor test on Thursday
    Friday: attend the Paper Crane Film Festival
    Sunday: nothing planned
- path: notes/offsite.md
  modified: "2026-03-04"
  content: |
    # Team offsite
    City: Denver
    Days: Friday 13 and Saturday 14 March 2026
    Headcount: 14
    Venue deposit: 2150 USD
- path: notes/standup.md
  modified: "2026-03-10"
  content: |
    # Stand-up, 10 March
    - The customer called off order O-5005. Nobody has changed its status yet.
    - Priya is chasing the tent poles.
    - We promised customer C-104 a goodwill credit of 40 GBP.
- path: notes/todo.txt
  modified: "2026-03-09"
  content: |
    1. Renew the warehouse insurance
    2. Send Jonas the catalogue photos
    3. Book the van for Friday
- path: notes/vacation.md
  modified: "2026-03-01"
  content: |
    # Spring break
    Destination: Lisbon
    Flight: Thursday 12 March 2026, 07:25
    Spending money: 1800 USD
    Bag allowance: 23 kg
- path: quotes/q-7719.txt
  modified: "2026-03-06"
  content: |
    Quote 7719 from Petrel Freight
    Two pallets, Oslo to Denver
    Total: 7400 NOK
    Terms: https://cargo.example.net/petrel-freight
- path: recipes/flatbread.txt
  modified: "2025-11-22"
  content: |
    Camp flatbread, makes 8
    500 g flour, 320 ml water, 9 g salt, 5 g yeast
    Rest the dough for 90 minutes, then bake for 7 minutes at 475 F.
- path: recipes/lentil-soup.txt
  modified: "2026-01-18"
  content: |
    Red lentil soup, serves 4
    250 g lentils, 1 onion, 2 carrots, 1.2 l stock, 2 tsp cumin
    Simmer for 25 minutes and finish with lemon.
- path: returns/O-5008.txt
  modified: "2026-03-07"
  content: |
    Return request
    Reason: both zips jam halfway
    Wanted: a full refund
- path: stocktake/sheet-0306.txt
  modified: "2026-03-06"
  content: |
    Shelf count, aisle 4
    Product: P-12 (Brook Stove)
    Counted: 68
    Counted by: Priya Raman
- path: templates/letterhead.txt
  modified: "2025-06-30"
  content: |
    Larkspur Outfitters
    hello@example.com | shop.example.com
- path: trips/seattle.md
  modified: "2026-03-03"
  content: |
    # Supplier visit
    City: Seattle
    Arrive: Saturday 14 March 2026
    Drive to the mill: 174 miles
