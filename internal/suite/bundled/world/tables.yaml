# The first column is the row's id. Columns listed under numeric hold numbers.
- name: customers
  columns: [id, name, email, city, currency, credit_usd]
  numeric: [credit_usd]
  rows:
    - [C-101, Mara Lindqvist, mara.lindqvist@example.com, Oslo, NOK, 120]
    - [C-102, Tomas Ferreira, tomas.ferreira@example.com, Lisbon, EUR, 45.5]
    - [C-103, Aiko Tanabe, aiko.tanabe@example.com, Tokyo, JPY, 300]
    - [C-104, Owen Pritchard, owen.pritchard@example.com, London, GBP, 0]
    - [C-105, Lucia Obregon, lucia.obregon@example.com, Mexico City, MXN, 82.25]
    - [C-106, Neel Kapadia, neel.kapadia@example.com, Mumbai, INR, 210]
    - [C-107, Chloe Tremblay, chloe.tremblay@example.com, Toronto, CAD, 64]
    - [C-108, Hamish Doyle, hamish.doyle@example.com, Sydney, AUD, 155]
- name: employees
  columns: [id, name, email, role, city, salary_usd]
  numeric: [salary_usd]
  rows:
    - [E-21, Priya Raman, priya.raman@example.com, buyer, Denver, 78000]
    - [E-22, Jonas Keller, jonas.keller@example.com, designer, Berlin, 69500]
    - [E-23, Wanjiru Kamau, wanjiru.kamau@example.com, field tester, Nairobi, 54000]
    - [E-24, Felix Marchand, felix.marchand@example.com, accountant, Zurich, 96000]
    - [E-25, Dana Whitlock, dana.whitlock@example.com, support lead, Chicago, 61200]
- name: holidays
  columns: [id, name, date, wages]
  rows:
    - [H-1, Founders' Day, "2026-04-17", standard]
    - [H-2, Midsummer break, "2026-06-22", standard]
    - [H-3, Year-end closure, "2026-12-31", standard]
- name: orders
  columns: [id, customer_id, product_id, quantity, total_usd, status]
  numeric: [quantity, total_usd]
  rows:
    - [O-5001, C-101, P-11, 2, 698, delivered]
    - [O-5002, C-103, P-13, 6, 252, shipped]
    - [O-5003, C-102, P-14, 1, 899, pending]
    - [O-5004, C-107, P-15, 3, 567, shipped]
    - [O-5005, C-105, P-12, 4, 258, pending]
    - [O-5006, C-108, P-16, 5, 675, shipped]
    - [O-5007, C-104, P-13, 12, 504, pending]
    - [O-5008, C-106, P-15, 2, 378, delivered]
- name: products
  columns: [id, name, price_usd, weight_kg, stock, spec_url]
  numeric: [price_usd, weight_kg, stock]
  rows:
    - [P-11, Alder Tent, 349, 2.4, 18, "https://gear.example.com/alder-tent"]
    - [P-12, Brook Stove, 64.5, 0.38, 73, "https://gear.example.com/brook-stove"]
    - [P-13, Cinder Lantern, 42, 0.55, 140, "https://gear.example.com/cinder-lantern"]
    - [P-14, Drift Kayak, 899, 19.5, 6, "https://gear.example.com/drift-kayak"]
    - [P-15, Ember Sleeping Bag, 189, 1.15, 41, "https://gear.example.com/ember-sleeping-bag"]
    - [P-16, Fjord Backpack, 135, 1.6, 57, "https://gear.example.com/fjord-backpack"]
- name: shipments
  columns: [id, order_id, destination, weight_kg, carrier]
  numeric: [weight_kg]
  rows:
    - [S-71, O-5001, Oslo, 4.8, Petrel Freight]
    - [S-72, O-5002, Tokyo, 3.3, Heron Post]
    - [S-73, O-5004, Toronto, 3.45, Petrel Freight]
    - [S-74, O-5006, Sydney, 8, Heron Post]
    - [S-75, O-5008, Mumbai, 2.3, Heron Post]
