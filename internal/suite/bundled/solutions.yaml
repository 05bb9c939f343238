# A reference solution for each task.
#
# calls   run in order. $name in an argument stands for a value bound earlier.
# bind    names a value in the result: a dotted path, then optionally " ~ " and a
#         regular expression whose first group is the value.
# check   reads back what the last call changed. It is not a step of the task.
# answer  is what bound names must equal; numbers to within 0.005. These were
#         worked out from the world's data without running the tools.

easy-01:
  calls:
    - {tool: get_weather, args: {city: London}, bind: {temp: temperature_c}}
  answer: {temp: 9}

easy-02:
  calls:
    - {tool: get_forecast, args: {city: Tokyo}, bind: {high: days.0.high_c}}
  answer: {high: 14}

easy-03:
  calls:
    - {tool: calculate, args: {expression: '4817*263'}, bind: {product: result}}
  answer: {product: 1266871}

easy-04:
  calls:
    - {tool: convert_units, args: {value: 26.2, from: miles, to: kilometres}, bind: {km: result}}
  answer: {km: 42.1648}

easy-05:
  calls:
    - {tool: convert_currency, args: {amount: 250, from: USD, to: EUR}, bind: {eur: result}}
  answer: {eur: 230}

easy-06:
  calls:
    - {tool: read_file, args: {path: notes/todo.txt}, bind: {item: 'content ~ 2\. (.+)'}}
  answer: {item: Send Jonas the catalogue photos}

easy-07:
  calls:
    - {tool: write_file, args: {path: notes/reminder.txt, content: Call the dentist at 3}}
  check: {tool: read_file, args: {path: notes/reminder.txt}, bind: {saved: content}}
  answer: {saved: Call the dentist at 3}

easy-08:
  calls:
    - {tool: list_files, args: {directory: recipes}, bind: {one: files.0.path, two: files.1.path}}
  answer: {one: recipes/flatbread.txt, two: recipes/lentil-soup.txt}

easy-09:
  calls:
    - {tool: search_web, args: {query: Kestrel Ridge Trail length}, bind: {miles: 'results.0.snippet ~ ([\d.]+) miles'}}
  answer: {miles: 18.4}

easy-10:
  calls:
    - {tool: fetch_page, args: {url: 'https://travel.example.net/glasswater-ferry'}, bind: {time: 'text ~ leaves at (\d+:\d+)'}}
  answer: {time: '21:40'}

easy-11:
  calls:
    - {tool: query_table, args: {table: orders, column: id, value: O-5004}, bind: {status: rows.0.status}}
  answer: {status: shipped}

easy-12:
  calls:
    - {tool: update_record, args: {table: orders, id: O-5003, column: status, value: shipped}}
  check: {tool: query_table, args: {table: orders, column: id, value: O-5003}, bind: {stored: rows.0.status}}
  answer: {stored: shipped}

easy-13:
  calls:
    - {tool: get_weather, args: {city: Chicago}, bind: {wind: wind_kmh}}
  answer: {wind: 34}

easy-14:
  calls:
    - {tool: get_forecast, args: {city: Lisbon}, bind: {chance: days.3.rain_chance_pct}}
  answer: {chance: 65}

easy-15:
  calls:
    - {tool: calculate, args: {expression: '6500*1.042^9'}, bind: {balance: result}}
  answer: {balance: 9412.8866}

easy-16:
  calls:
    - {tool: convert_units, args: {value: 425, from: F, to: C}, bind: {celsius: result}}
  answer: {celsius: 218.3333}

easy-17:
  calls:
    - {tool: convert_currency, args: {amount: 38000, from: JPY, to: GBP}, bind: {gbp: result}}
  answer: {gbp: 200.8}

easy-18:
  calls:
    - {tool: read_file, args: {path: config/app.ini}, bind: {port: 'content ~ port = (\d+)'}}
  answer: {port: 8443}

easy-19:
  calls:
    - {tool: write_file, args: {path: shopping.txt, content: 'oats, lemons, batteries'}}
  check: {tool: read_file, args: {path: shopping.txt}, bind: {saved: content}}
  answer: {saved: 'oats, lemons, batteries'}

easy-20:
  calls:
    - {tool: list_files, args: {directory: invoices}, bind: {newest: files.2.path}}
  answer: {newest: invoices/inv-2348.txt}

easy-21:
  calls:
    - {tool: search_web, args: {query: Quillon Outdoor 2025 revenue}, bind: {millions: 'results.0.snippet ~ revenue of ([\d.]+)'}}
  answer: {millions: 48.6}

easy-22:
  calls:
    - {tool: fetch_page, args: {url: 'https://visit.example.org/tidewheel-museum'}, bind: {day: 'text ~ closed on (\w+day)'}}
  answer: {day: Monday}

easy-23:
  calls:
    - {tool: query_table, args: {table: products, column: name, value: Fjord Backpack}, bind: {stock: rows.0.stock}}
  answer: {stock: 57}

easy-24:
  calls:
    - {tool: update_record, args: {table: customers, id: C-107, column: email, value: 'c.tremblay@example.com'}}
  check: {tool: query_table, args: {table: customers, column: id, value: C-107}, bind: {stored: rows.0.email}}
  answer: {stored: 'c.tremblay@example.com'}

easy-25:
  calls:
    - {tool: get_weather, args: {city: Mumbai}, bind: {humidity: humidity_pct}}
  answer: {humidity: 64}

easy-26:
  calls:
    - {tool: get_forecast, args: {city: Toronto}, bind: {low: days.4.low_c}}
  answer: {low: -9}

easy-27:
  calls:
    - {tool: calculate, args: {expression: '286.40*1.18/7'}, bind: {share: result}}
  answer: {share: 48.2789}

easy-28:
  calls:
    - {tool: convert_units, args: {value: 63, from: lb, to: kg}, bind: {kg: result}}
  answer: {kg: 28.5763}

easy-29:
  calls:
    - {tool: convert_currency, args: {amount: 4200, from: CHF, to: CAD}, bind: {cad: result}}
  answer: {cad: 6490.91}

easy-30:
  calls:
    - {tool: read_file, args: {path: logs/worker.log}, bind: {error: 'content ~ ERROR (.+)'}}
  answer: {error: label printer timed out}

easy-31:
  calls:
    - {tool: write_file, args: {path: config/banner.txt, content: Spring sale starts Monday}}
  check: {tool: read_file, args: {path: config/banner.txt}, bind: {saved: content}}
  answer: {saved: Spring sale starts Monday}

easy-32:
  calls:
    - {tool: list_files, args: {directory: logs}, bind: {largest: files.1.path}}
  answer: {largest: logs/worker.log}

easy-33:
  calls:
    - {tool: search_web, args: {query: Voltmoss recall battery packs}, bind: {packs: 'results.0.snippet ~ recall of (\d+)'}}
  answer: {packs: 12400}

easy-34:
  calls:
    - {tool: fetch_page, args: {url: 'https://gear.example.com/alder-tent'}, bind: {years: 'text ~ lasts (\d+) years'}}
  answer: {years: 5}

easy-35:
  calls:
    - {tool: query_table, args: {table: employees, column: name, value: Jonas Keller}, bind: {role: rows.0.role}}
  answer: {role: designer}

easy-36:
  calls:
    - {tool: update_record, args: {table: products, id: P-14, column: price_usd, value: 849}}
  check: {tool: query_table, args: {table: products, column: id, value: P-14}, bind: {stored: rows.0.price_usd}}
  answer: {stored: 849}

easy-37:
  calls:
    - {tool: get_weather, args: {city: Zurich}, bind: {sky: sky}}
  answer: {sky: fog}

easy-38:
  calls:
    - {tool: get_forecast, args: {city: Sydney}, bind: {day: days.1.weekday, high: days.1.high_c}}
  answer: {day: Thursday, high: 29}

easy-39:
  calls:
    - {tool: convert_units, args: {value: 15, from: US gallons, to: litres}, bind: {litres: result}}
  answer: {litres: 56.7812}

easy-40:
  calls:
    - {tool: convert_currency, args: {amount: 600, from: AUD, to: INR}, bind: {inr: result}}
  answer: {inr: 32705.88}

medium-01:
  calls:
    - {tool: query_table, args: {table: customers, column: name, value: Aiko Tanabe}, bind: {city: rows.0.city}}
    - {tool: get_weather, args: {city: $city}, bind: {temp: temperature_c}}
  answer: {temp: 13}

medium-02:
  calls:
    - {tool: read_file, args: {path: notes/vacation.md}, bind: {city: 'content ~ Destination: (.+)'}}
    - {tool: get_weather, args: {city: $city}, bind: {temp: temperature_c}}
  answer: {temp: 17}

medium-03:
  calls:
    - {tool: search_web, args: {query: Quillon Outdoor headquarters}, bind: {city: 'results.0.snippet ~ headquartered in (\w+)'}}
    - {tool: get_weather, args: {city: $city}, bind: {temp: temperature_c}}
  answer: {temp: 3}

medium-04:
  calls:
    - {tool: query_table, args: {table: shipments, column: id, value: S-73}, bind: {city: rows.0.destination}}
    - {tool: get_forecast, args: {city: $city}, bind: {chance: days.1.rain_chance_pct}}
  answer: {chance: 65}

medium-05:
  calls:
    - {tool: read_file, args: {path: notes/offsite.md}, bind: {city: 'content ~ City: (.+)'}}
    - {tool: get_forecast, args: {city: $city}, bind: {high: days.2.high_c}}
  answer: {high: 9}

medium-06:
  calls:
    - {tool: search_web, args: {query: Saltmarsh Harbour Run}, bind: {city: 'results.0.snippet ~ place in (\w+)'}}
    - {tool: get_forecast, args: {city: $city}, bind: {high: days.3.high_c}}
  answer: {high: 23}

medium-07:
  calls:
    - {tool: fetch_page, args: {url: 'https://events.example.org/paper-crane-festival'}, bind: {city: 'text ~ outdoors in (\w+)'}}
    - {tool: get_forecast, args: {city: $city}, bind: {low: days.0.low_c}}
  answer: {low: 6}

medium-08:
  calls:
    - {tool: get_weather, args: {city: Nairobi}, bind: {celsius: temperature_c}}
    - {tool: convert_units, args: {value: $celsius, from: C, to: F}, bind: {fahrenheit: result}}
  answer: {fahrenheit: 75.2}

medium-09:
  calls:
    - {tool: get_forecast, args: {city: Mexico City}, bind: {celsius: days.0.high_c}}
    - {tool: convert_units, args: {value: $celsius, from: C, to: F}, bind: {fahrenheit: result}}
  answer: {fahrenheit: 78.8}

medium-10:
  calls:
    - {tool: get_weather, args: {city: Oslo}, bind: {temp: temperature_c}}
    - {tool: write_file, args: {path: logs/oslo.txt, content: $temp C}}
  check: {tool: read_file, args: {path: logs/oslo.txt}, bind: {saved: content}}
  answer: {saved: '-2 C'}

medium-11:
  calls:
    - {tool: get_forecast, args: {city: Berlin}, bind: {chance: days.2.rain_chance_pct}}
    - {tool: write_file, args: {path: notes/market-day.txt, content: '$chance%'}}
  check: {tool: read_file, args: {path: notes/market-day.txt}, bind: {saved: content}}
  answer: {saved: '55%'}

medium-12:
  calls:
    - {tool: get_forecast, args: {city: Zurich}, bind: {wed: days.0.high_c, thu: days.1.high_c, fri: days.2.high_c, sat: days.3.high_c, sun: days.4.high_c}}
    - {tool: calculate, args: {expression: '($wed+$thu+$fri+$sat+$sun)/5'}, bind: {mean: result}}
  answer: {mean: 9.8}

medium-13:
  calls:
    - {tool: get_weather, args: {city: Sydney}, bind: {temp: temperature_c, humidity: humidity_pct}}
    - {tool: calculate, args: {expression: '$temp-(100-$humidity)/5'}, bind: {dew_point: result}}
  answer: {dew_point: 19.2}

medium-14:
  calls:
    - {tool: list_files, args: {directory: inbox}, bind: {newest: files.1.path}}
    - {tool: read_file, args: {path: $newest}, bind: {subject: 'content ~ Subject: (.+)'}}
  answer: {subject: New address}

medium-15:
  calls:
    - {tool: list_files, args: {directory: recipes}, bind: {soup: files.1.path}}
    - {tool: read_file, args: {path: $soup}, bind: {minutes: 'content ~ Simmer for (\d+)'}}
  answer: {minutes: 25}

medium-16:
  calls:
    - {tool: list_files, args: {directory: invoices}, bind: {one: files.0.path, two: files.1.path, three: files.2.path}}
    - {tool: write_file, args: {path: invoice-index.txt, content: $one $two $three}}
  check: {tool: read_file, args: {path: invoice-index.txt}, bind: {saved: content}}
  answer: {saved: invoices/inv-2207.txt invoices/inv-2291.txt invoices/inv-2348.txt}

medium-17:
  calls:
    - {tool: list_files, args: {directory: returns}, bind: {order: 'files.0.path ~ (O-\d+)'}}
    - {tool: query_table, args: {table: orders, column: id, value: $order}, bind: {total: rows.0.total_usd}}
  answer: {total: 378}

medium-18:
  calls:
    - {tool: list_files, args: {directory: invoices}, bind: {one: files.0.size_bytes, two: files.1.size_bytes, three: files.2.size_bytes}}
    - {tool: calculate, args: {expression: '$one+$two+$three'}, bind: {total: result}}
  answer: {total: 270}

medium-19:
  calls:
    - {tool: list_files, args: {directory: trips}, bind: {city: 'files.0.path ~ /(\w+)'}}
    - {tool: get_weather, args: {city: $city}, bind: {sky: sky}}
  answer: {city: seattle, sky: rain}

medium-20:
  calls:
    - {tool: search_web, args: {query: Juniper Lodge hotel}, bind: {url: results.0.url}}
    - {tool: fetch_page, args: {url: $url}, bind: {time: 'text ~ Check-out is at (\d+:\d+)'}}
  answer: {time: '10:30'}

medium-21:
  calls:
    - {tool: search_web, args: {query: Marrowgate Bridge toll}, bind: {url: results.0.url}}
    - {tool: fetch_page, args: {url: $url}, bind: {toll: 'text ~ car is ([\d.]+)'}}
  answer: {toll: 7.25}

medium-22:
  calls:
    - {tool: query_table, args: {table: products, column: name, value: Brook Stove}, bind: {url: rows.0.spec_url}}
    - {tool: fetch_page, args: {url: $url}, bind: {seconds: 'text ~ (\d+) seconds'}}
  answer: {seconds: 210}

medium-23:
  calls:
    - {tool: read_file, args: {path: notes/bookmarks.md}, bind: {url: 'content ~ Ferry: (\S+)'}}
    - {tool: fetch_page, args: {url: $url}, bind: {fare: 'text ~ Bicycles cost (\d+)'}}
  answer: {fare: 4}

medium-24:
  calls:
    - {tool: search_web, args: {query: Northlight Outdoor Expo day ticket}, bind: {price: 'results.0.snippet ~ costs (\d+)', currency: 'results.0.snippet ~ costs \d+ (\w+)'}}
    - {tool: convert_currency, args: {amount: $price, from: $currency, to: USD}, bind: {usd: result}}
  answer: {usd: 42.45}

medium-25:
  calls:
    - {tool: fetch_page, args: {url: 'https://races.example.org/saltmarsh-run'}, bind: {fee: 'text ~ fee is (\d+)', currency: 'text ~ fee is \d+ (\w+)'}}
    - {tool: convert_currency, args: {amount: $fee, from: $currency, to: EUR}, bind: {eur: result}}
  answer: {eur: 51.11}

medium-26:
  calls:
    - {tool: query_table, args: {table: products, column: name, value: Alder Tent}, bind: {usd: rows.0.price_usd}}
    - {tool: convert_currency, args: {amount: $usd, from: USD, to: MXN}, bind: {mxn: result}}
  answer: {mxn: 6002.8}

medium-27:
  calls:
    - {tool: read_file, args: {path: notes/vacation.md}, bind: {usd: 'content ~ money: (\d+)'}}
    - {tool: convert_currency, args: {amount: $usd, from: USD, to: EUR}, bind: {eur: result}}
  answer: {eur: 1656}

medium-28:
  calls:
    - {tool: convert_currency, args: {amount: 740, from: GBP, to: USD}, bind: {usd: result}}
    - {tool: calculate, args: {expression: $usd-129.99}, bind: {left: result}}
  answer: {left: 806.72}

medium-29:
  calls:
    - {tool: convert_currency, args: {amount: 92, from: EUR, to: USD}, bind: {usd: result}}
    - {tool: update_record, args: {table: customers, id: C-102, column: credit_usd, value: $usd}}
  check: {tool: query_table, args: {table: customers, column: id, value: C-102}, bind: {stored: rows.0.credit_usd}}
  answer: {stored: 100}

medium-30:
  calls:
    - {tool: convert_units, args: {value: 3.9, from: lb, to: kg}, bind: {kg: result}}
    - {tool: update_record, args: {table: products, id: P-16, column: weight_kg, value: $kg}}
  check: {tool: query_table, args: {table: products, column: id, value: P-16}, bind: {stored: rows.0.weight_kg}}
  answer: {stored: 1.769}

medium-31:
  calls:
    - {tool: convert_units, args: {value: 58, from: lb, to: kg}, bind: {kg: result}}
    - {tool: calculate, args: {expression: '($kg-23)*11'}, bind: {fee: result}}
  answer: {fee: 36.3919}

medium-32:
  calls:
    - {tool: calculate, args: {expression: '54000*1.0675'}, bind: {salary: result}}
    - {tool: update_record, args: {table: employees, id: E-23, column: salary_usd, value: $salary}}
  check: {tool: query_table, args: {table: employees, column: id, value: E-23}, bind: {stored: rows.0.salary_usd}}
  answer: {stored: 57645}

medium-33:
  calls:
    - {tool: fetch_page, args: {url: 'https://gear.example.com/fjord-backpack'}, bind: {price: 'text ~ price is (\d+)'}}
    - {tool: update_record, args: {table: products, id: P-16, column: price_usd, value: $price}}
  check: {tool: query_table, args: {table: products, column: id, value: P-16}, bind: {stored: rows.0.price_usd}}
  answer: {stored: 149}

medium-34:
  calls:
    - {tool: read_file, args: {path: notes/standup.md}, bind: {order: 'content ~ order (O-\d+)'}}
    - {tool: update_record, args: {table: orders, id: $order, column: status, value: cancelled}}
  check: {tool: query_table, args: {table: orders, column: id, value: $order}, bind: {stored: rows.0.status}}
  answer: {stored: cancelled}

medium-35:
  calls:
    - {tool: search_web, args: {query: Tidewheel Museum}, bind: {city: 'results.0.snippet ~ Museum in (\w+)'}}
    - {tool: update_record, args: {table: employees, id: E-24, column: city, value: $city}}
  check: {tool: query_table, args: {table: employees, column: id, value: E-24}, bind: {stored: rows.0.city}}
  answer: {stored: Lisbon}

medium-36:
  calls:
    - {tool: search_web, args: {query: Marrowgate Bridge main span}, bind: {metres: 'results.0.snippet ~ (\d+) metres'}}
    - {tool: convert_units, args: {value: $metres, from: m, to: ft}, bind: {feet: result}}
  answer: {feet: 4133.8583}

medium-37:
  calls:
    - {tool: fetch_page, args: {url: 'https://trails.example.org/kestrel-ridge'}, bind: {feet: 'text ~ altitude of (\d+)'}}
    - {tool: convert_units, args: {value: $feet, from: ft, to: m}, bind: {metres: result}}
  answer: {metres: 3002.28}

medium-38:
  calls:
    - {tool: convert_units, args: {value: 2.6, from: bar, to: psi}, bind: {psi: result}}
    - {tool: write_file, args: {path: notes/van.txt, content: $psi}}
  check: {tool: read_file, args: {path: notes/van.txt}, bind: {saved: content}}
  answer: {saved: 37.7098}

medium-39:
  calls:
    - {tool: calculate, args: {expression: '37*218.45+312'}, bind: {total: result}}
    - {tool: write_file, args: {path: notes/crate-cost.txt, content: $total}}
  check: {tool: read_file, args: {path: notes/crate-cost.txt}, bind: {saved: content}}
  answer: {saved: 8394.65}

medium-40:
  calls:
    - {tool: convert_currency, args: {amount: 15600, from: KES, to: USD}, bind: {usd: result}}
    - {tool: write_file, args: {path: claims/taxi.txt, content: $usd}}
  check: {tool: read_file, args: {path: claims/taxi.txt}, bind: {saved: content}}
  answer: {saved: 120.93}

hard-01:
  calls:
    - {tool: query_table, args: {table: orders, column: id, value: O-5006}, bind: {customer: rows.0.customer_id}}
    - {tool: query_table, args: {table: customers, column: id, value: $customer}, bind: {name: rows.0.name, city: rows.0.city}}
    - {tool: get_weather, args: {city: $city}, bind: {temp: temperature_c}}
  answer: {name: Hamish Doyle, temp: 26}

hard-02:
  calls:
    - {tool: read_file, args: {path: notes/calendar.md}, bind: {name: 'content ~ call with (\w+ \w+)'}}
    - {tool: query_table, args: {table: employees, column: name, value: $name}, bind: {city: rows.0.city}}
    - {tool: get_forecast, args: {city: $city}, bind: {chance: days.1.rain_chance_pct}}
  answer: {chance: 60}

hard-03:
  calls:
    - {tool: list_files, args: {directory: invoices}, bind: {newest: files.2.path}}
    - {tool: read_file, args: {path: $newest}, bind: {total: 'content ~ Total: (\d+)', currency: 'content ~ Total: \d+ (\w+)'}}
    - {tool: convert_currency, args: {amount: $total, from: $currency, to: USD}, bind: {usd: result}}
  answer: {usd: 2000}

hard-04:
  calls:
    - {tool: list_files, args: {directory: inbox}, bind: {newest: files.1.path}}
    - {tool: read_file, args: {path: $newest}, bind: {city: 'content ~ moved to (\w+)', customer: 'content ~ (C-\d+)'}}
    - {tool: update_record, args: {table: customers, id: $customer, column: city, value: $city}}
  check: {tool: query_table, args: {table: customers, column: id, value: $customer}, bind: {stored: rows.0.city}}
  answer: {stored: Bristol}

hard-05:
  calls:
    - {tool: list_files, args: {directory: stocktake}, bind: {sheet: files.0.path}}
    - {tool: read_file, args: {path: $sheet}, bind: {product: 'content ~ (P-\d+)', count: 'content ~ Counted: (\d+)'}}
    - {tool: update_record, args: {table: products, id: $product, column: stock, value: $count}}
  check: {tool: query_table, args: {table: products, column: id, value: $product}, bind: {stored: rows.0.stock}}
  answer: {stored: 68}

hard-06:
  calls:
    - {tool: list_files, args: {directory: trips}, bind: {plan: files.0.path}}
    - {tool: read_file, args: {path: $plan}, bind: {miles: 'content ~ (\d+) miles'}}
    - {tool: convert_units, args: {value: $miles, from: mi, to: km}, bind: {km: result}}
  answer: {km: 280.0259}

hard-07:
  calls:
    - {tool: list_files, args: {directory: returns}, bind: {order: 'files.0.path ~ (O-\d+)'}}
    - {tool: query_table, args: {table: orders, column: id, value: $order}, bind: {usd: rows.0.total_usd}}
    - {tool: convert_currency, args: {amount: $usd, from: USD, to: INR}, bind: {inr: result}}
  answer: {inr: 31525.2}

hard-08:
  calls:
    - {tool: list_files, args: {directory: trips}, bind: {city: 'files.0.path ~ /(\w+)'}}
    - {tool: get_forecast, args: {city: $city}, bind: {chance: days.3.rain_chance_pct}}
    - {tool: write_file, args: {path: notes/packing.txt, content: '$chance%'}}
  check: {tool: read_file, args: {path: notes/packing.txt}, bind: {saved: content}}
  answer: {saved: '45%'}

hard-09:
  calls:
    - {tool: list_files, args: {directory: trips}, bind: {city: 'files.0.path ~ /(\w+)'}}
    - {tool: get_weather, args: {city: $city}, bind: {kmh: wind_kmh}}
    - {tool: convert_units, args: {value: $kmh, from: km/h, to: mph}, bind: {mph: result}}
  answer: {mph: 9.9419}

hard-10:
  calls:
    - {tool: list_files, args: {directory: quotes}, bind: {quote: files.0.path}}
    - {tool: read_file, args: {path: $quote}, bind: {url: 'content ~ Terms: (\S+)'}}
    - {tool: fetch_page, args: {url: $url}, bind: {days: 'text ~ within (\d+) days'}}
  answer: {days: 21}

hard-11:
  calls:
    - {tool: list_files, args: {directory: logs}, bind: {one: files.0.size_bytes, two: files.1.size_bytes}}
    - {tool: calculate, args: {expression: '$one+$two'}, bind: {total: result}}
    - {tool: write_file, args: {path: notes/log-usage.txt, content: $total}}
  check: {tool: read_file, args: {path: notes/log-usage.txt}, bind: {saved: content}}
  answer: {saved: 354}

hard-12:
  calls:
    - {tool: list_files, args: {directory: quotes}, bind: {quote: files.0.path}}
    - {tool: read_file, args: {path: $quote}, bind: {total: 'content ~ Total: (\d+)', currency: 'content ~ Total: \d+ (\w+)'}}
    - {tool: convert_currency, args: {amount: $total, from: $currency, to: CHF}, bind: {chf: result}}
    - {tool: write_file, args: {path: notes/for-felix.txt, content: $chf}}
  check: {tool: read_file, args: {path: notes/for-felix.txt}, bind: {saved: content}}
  answer: {saved: 614.34}

hard-13:
  calls:
    - {tool: search_web, args: {query: Tidewheel Museum guided tour}, bind: {url: results.0.url}}
    - {tool: fetch_page, args: {url: $url}, bind: {price: 'text ~ tour costs (\d+)', currency: 'text ~ tour costs \d+ (\w+)'}}
    - {tool: convert_currency, args: {amount: $price, from: $currency, to: GBP}, bind: {gbp: result}}
  answer: {gbp: 55.82}

hard-14:
  calls:
    - {tool: search_web, args: {query: Glasswater Ferry vehicle length}, bind: {url: results.0.url}}
    - {tool: fetch_page, args: {url: $url}, bind: {feet: 'text ~ (\d+) feet'}}
    - {tool: convert_units, args: {value: $feet, from: ft, to: m}, bind: {metres: result}}
  answer: {metres: 6.7056}

hard-15:
  calls:
    - {tool: search_web, args: {query: Northlight Outdoor Expo booth}, bind: {url: results.0.url}}
    - {tool: fetch_page, args: {url: $url}, bind: {rate: 'text ~ space at (\d+)', currency: 'text ~ space at \d+ (\w+)'}}
    - {tool: calculate, args: {expression: '$rate*13.5'}, bind: {cost: result}}
    - {tool: convert_currency, args: {amount: $cost, from: $currency, to: USD}, bind: {usd: result}}
  answer: {usd: 3693.4}

hard-16:
  calls:
    - {tool: search_web, args: {query: Kestrel Ridge Trail nearest city}, bind: {city: 'results.0.snippet ~ city is (\w+)'}}
    - {tool: get_forecast, args: {city: $city}, bind: {celsius: days.3.low_c}}
    - {tool: convert_units, args: {value: $celsius, from: C, to: F}, bind: {fahrenheit: result}}
  answer: {fahrenheit: 19.4}

hard-17:
  calls:
    - {tool: search_web, args: {query: Glasswater Ferry}, bind: {city: 'results.0.snippet ~ sails from (\w+)'}}
    - {tool: get_weather, args: {city: $city}, bind: {wind: wind_kmh}}
    - {tool: write_file, args: {path: notes/crossing.txt, content: $wind km/h}}
  check: {tool: read_file, args: {path: notes/crossing.txt}, bind: {saved: content}}
  answer: {saved: '16 km/h'}

hard-18:
  calls:
    - {tool: search_web, args: {query: Northlight Outdoor Expo location}, bind: {city: 'results.0.snippet ~ held in (\w+)'}}
    - {tool: get_forecast, args: {city: $city}, bind: {high: days.1.high_c}}
    - {tool: write_file, args: {path: notes/expo.txt, content: $high C}}
  check: {tool: read_file, args: {path: notes/expo.txt}, bind: {saved: content}}
  answer: {saved: '3 C'}

hard-19:
  calls:
    - {tool: search_web, args: {query: Voltmoss recall product affected}, bind: {name: 'results.0.snippet ~ is the (\w+ \w+)'}}
    - {tool: query_table, args: {table: products, column: name, value: $name}, bind: {product: rows.0.id}}
    - {tool: update_record, args: {table: products, id: $product, column: stock, value: 0}}
  check: {tool: query_table, args: {table: products, column: id, value: $product}, bind: {stored: rows.0.stock}}
  answer: {stored: 0}

hard-20:
  calls:
    - {tool: search_web, args: {query: Juniper Lodge double room price}, bind: {price: 'results.0.snippet ~ costs (\d+)', currency: 'results.0.snippet ~ costs \d+ (\w+)'}}
    - {tool: calculate, args: {expression: '$price*6'}, bind: {cost: result}}
    - {tool: convert_currency, args: {amount: $cost, from: $currency, to: CAD}, bind: {cad: result}}
  answer: {cad: 1520.73}

hard-21:
  calls:
    - {tool: search_web, args: {query: Marrowgate Bridge}, bind: {city: 'results.0.snippet ~ near (\w+)'}}
    - {tool: get_weather, args: {city: $city}, bind: {kmh: wind_kmh}}
    - {tool: convert_units, args: {value: $kmh, from: km/h, to: knots}, bind: {knots: result}}
  answer: {knots: 14.5788}

hard-22:
  calls:
    - {tool: search_web, args: {query: Quillon Outdoor revenue}, bind: {after: 'results.0.snippet ~ revenue of ([\d.]+)', before: 'results.0.snippet ~ up from ([\d.]+)'}}
    - {tool: calculate, args: {expression: '($after-$before)/$before*100'}, bind: {growth: result}}
    - {tool: write_file, args: {path: notes/competitor.txt, content: '$growth%'}}
  check: {tool: read_file, args: {path: notes/competitor.txt}, bind: {saved: content}}
  answer: {saved: '20%'}

hard-23:
  calls:
    - {tool: query_table, args: {table: products, column: name, value: Drift Kayak}, bind: {url: rows.0.spec_url}}
    - {tool: fetch_page, args: {url: $url}, bind: {lb: 'text ~ (\d+) lb'}}
    - {tool: convert_units, args: {value: $lb, from: lb, to: kg}, bind: {kg: result}}
  answer: {kg: 136.0777}

hard-24:
  calls:
    - {tool: query_table, args: {table: products, column: name, value: Cinder Lantern}, bind: {product: rows.0.id, url: rows.0.spec_url}}
    - {tool: fetch_page, args: {url: $url}, bind: {price: 'text ~ price is (\d+)'}}
    - {tool: update_record, args: {table: products, id: $product, column: price_usd, value: $price}}
  check: {tool: query_table, args: {table: products, column: id, value: $product}, bind: {stored: rows.0.price_usd}}
  answer: {stored: 46}

hard-25:
  calls:
    - {tool: query_table, args: {table: employees, column: name, value: Dana Whitlock}, bind: {employee: rows.0.id, salary: rows.0.salary_usd}}
    - {tool: calculate, args: {expression: '$salary*1.0435'}, bind: {raised: result}}
    - {tool: update_record, args: {table: employees, id: $employee, column: salary_usd, value: $raised}}
  check: {tool: query_table, args: {table: employees, column: id, value: $employee}, bind: {stored: rows.0.salary_usd}}
  answer: {stored: 63862.2}

hard-26:
  calls:
    - {tool: query_table, args: {table: shipments, column: id, value: S-74}, bind: {city: rows.0.destination}}
    - {tool: get_weather, args: {city: $city}, bind: {celsius: temperature_c}}
    - {tool: convert_units, args: {value: $celsius, from: C, to: F}, bind: {fahrenheit: result}}
    - {tool: write_file, args: {path: logs/s-74.txt, content: $fahrenheit}}
  check: {tool: read_file, args: {path: logs/s-74.txt}, bind: {saved: content}}
  answer: {saved: 78.8}

hard-27:
  calls:
    - {tool: query_table, args: {table: employees, column: name, value: Priya Raman}, bind: {city: rows.0.city}}
    - {tool: get_forecast, args: {city: $city}, bind: {wed: days.0.low_c, thu: days.1.low_c, fri: days.2.low_c}}
    - {tool: calculate, args: {expression: '($wed+$thu+$fri)/3'}, bind: {mean: result}}
  answer: {mean: -0.6667}

hard-28:
  calls:
    - {tool: query_table, args: {table: shipments, column: id, value: S-72}, bind: {carrier: rows.0.carrier, kg: rows.0.weight_kg}}
    - {tool: search_web, args: {query: $carrier shipping rate per kg}, bind: {rate: 'results.0.snippet ~ rate of ([\d.]+)'}}
    - {tool: calculate, args: {expression: '$kg*$rate'}, bind: {cost: result}}
  answer: {cost: 15.675}

hard-29:
  calls:
    - {tool: read_file, args: {path: notes/offsite.md}, bind: {city: 'content ~ City: (.+)'}}
    - {tool: get_weather, args: {city: $city}, bind: {celsius: temperature_c}}
    - {tool: convert_units, args: {value: $celsius, from: C, to: F}, bind: {fahrenheit: result}}
  answer: {fahrenheit: 51.8}

hard-30:
  calls:
    - {tool: read_file, args: {path: notes/vacation.md}, bind: {city: 'content ~ Destination: (.+)'}}
    - {tool: get_forecast, args: {city: $city}, bind: {high: days.1.high_c}}
    - {tool: write_file, args: {path: notes/arrival.txt, content: $high C}}
  check: {tool: read_file, args: {path: notes/arrival.txt}, bind: {saved: content}}
  answer: {saved: '20 C'}

hard-31:
  calls:
    - {tool: read_file, args: {path: notes/standup.md}, bind: {customer: 'content ~ (C-\d+)', amount: 'content ~ credit of (\d+)', currency: 'content ~ credit of \d+ (\w+)'}}
    - {tool: convert_currency, args: {amount: $amount, from: $currency, to: USD}, bind: {usd: result}}
    - {tool: update_record, args: {table: customers, id: $customer, column: credit_usd, value: $usd}}
  check: {tool: query_table, args: {table: customers, column: id, value: $customer}, bind: {stored: rows.0.credit_usd}}
  answer: {stored: 50.63}

hard-32:
  calls:
    - {tool: read_file, args: {path: notes/calendar.md}, bind: {event: 'content ~ attend the (.+)'}}
    - {tool: search_web, args: {query: $event}, bind: {city: 'results.0.snippet ~ outdoors in (\w+)'}}
    - {tool: get_forecast, args: {city: $city}, bind: {chance: days.2.rain_chance_pct}}
  answer: {chance: 25}

hard-33:
  calls:
    - {tool: read_file, args: {path: notes/bookmarks.md}, bind: {url: 'content ~ Hotel: (\S+)'}}
    - {tool: fetch_page, args: {url: $url}, bind: {price: 'text ~ Breakfast is (\d+)', currency: 'text ~ Breakfast is \d+ (\w+)'}}
    - {tool: convert_currency, args: {amount: $price, from: $currency, to: EUR}, bind: {eur: result}}
  answer: {eur: 25.09}

hard-34:
  calls:
    - {tool: fetch_page, args: {url: 'https://stay.example.net/juniper-lodge'}, bind: {city: 'text ~ rooms in (\w+)'}}
    - {tool: get_weather, args: {city: $city}, bind: {humidity: humidity_pct}}
    - {tool: write_file, args: {path: notes/lodge.txt, content: '$humidity%'}}
  check: {tool: read_file, args: {path: notes/lodge.txt}, bind: {saved: content}}
  answer: {saved: '94%'}

hard-35:
  calls:
    - {tool: fetch_page, args: {url: 'https://races.example.org/saltmarsh-run'}, bind: {city: 'text ~ place in (\w+)'}}
    - {tool: get_forecast, args: {city: $city}, bind: {celsius: days.3.high_c}}
    - {tool: convert_units, args: {value: $celsius, from: C, to: F}, bind: {fahrenheit: result}}
  answer: {fahrenheit: 73.4}

hard-36:
  calls:
    - {tool: fetch_page, args: {url: 'https://gear.example.com/alder-tent'}, bind: {eur: 'text ~ Europe is (\d+)'}}
    - {tool: convert_currency, args: {amount: $eur, from: EUR, to: USD}, bind: {usd: result}}
    - {tool: update_record, args: {table: products, id: P-11, column: price_usd, value: $usd}}
  check: {tool: query_table, args: {table: products, column: id, value: P-11}, bind: {stored: rows.0.price_usd}}
  answer: {stored: 375}

hard-37:
  calls:
    - {tool: get_weather, args: {city: London}, bind: {kmh: wind_kmh}}
    - {tool: convert_units, args: {value: $kmh, from: km/h, to: knots}, bind: {knots: result}}
    - {tool: write_file, args: {path: notes/wind.txt, content: $knots}}
  check: {tool: read_file, args: {path: notes/wind.txt}, bind: {saved: content}}
  answer: {saved: 11.879}

hard-38:
  calls:
    - {tool: get_forecast, args: {city: Chicago}, bind: {wed: days.0.high_c, thu: days.1.high_c, fri: days.2.high_c, sat: days.3.high_c}}
    - {tool: calculate, args: {expression: '($wed+$thu+$fri+$sat)/4'}, bind: {mean: result}}
    - {tool: convert_units, args: {value: $mean, from: C, to: F}, bind: {fahrenheit: result}}
  answer: {fahrenheit: 40.1}

hard-39:
  calls:
    - {tool: convert_currency, args: {amount: 17940, from: JPY, to: USD}, bind: {usd: result}}
    - {tool: calculate, args: {expression: '$usd+74.50'}, bind: {price: result}}
    - {tool: update_record, args: {table: products, id: P-15, column: price_usd, value: $price}}
  check: {tool: query_table, args: {table: products, column: id, value: P-15}, bind: {stored: rows.0.price_usd}}
  answer: {stored: 194.5}

hard-40:
  calls:
    - {tool: convert_units, args: {value: 6.2, from: lb, to: kg}, bind: {kg: result}}
    - {tool: calculate, args: {expression: '$kg+0.35'}, bind: {total: result}}
    - {tool: update_record, args: {table: shipments, id: S-75, column: weight_kg, value: $total}}
  check: {tool: query_table, args: {table: shipments, column: id, value: S-75}, bind: {stored: rows.0.weight_kg}}
  answer: {stored: 3.1623}
