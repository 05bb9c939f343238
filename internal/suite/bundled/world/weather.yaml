# Each forecast list runs for five days, from the day after the world's today.
- name: Berlin
  now: {sky: overcast, temperature_c: 7, humidity_pct: 71, wind_kmh: 15}
  high_c: [9, 11, 12, 8, 6]
  low_c: [2, 3, 5, 1, -1]
  rain_chance_pct: [30, 15, 55, 70, 20]
- name: Chicago
  now: {sky: partly cloudy, temperature_c: 3, humidity_pct: 58, wind_kmh: 34}
  high_c: [5, 8, 4, 1, 6]
  low_c: [-2, 0, -3, -6, -1]
  rain_chance_pct: [10, 45, 65, 75, 5]
- name: Denver
  now: {sky: clear, temperature_c: 11, humidity_pct: 27, wind_kmh: 13}
  high_c: [14, 16, 9, 4, 12]
  low_c: [-1, 2, -3, -7, -2]
  rain_chance_pct: [5, 10, 40, 60, 15]
- name: Lisbon
  now: {sky: clear, temperature_c: 17, humidity_pct: 62, wind_kmh: 19}
  high_c: [19, 20, 18, 16, 21]
  low_c: [11, 12, 12, 10, 13]
  rain_chance_pct: [10, 5, 35, 65, 20]
- name: London
  now: {sky: drizzle, temperature_c: 9, humidity_pct: 86, wind_kmh: 22}
  high_c: [11, 12, 10, 13, 14]
  low_c: [5, 6, 4, 6, 7]
  rain_chance_pct: [75, 50, 80, 25, 15]
- name: Mexico City
  now: {sky: hazy, temperature_c: 23, humidity_pct: 31, wind_kmh: 8}
  high_c: [26, 27, 25, 24, 26]
  low_c: [9, 10, 11, 9, 8]
  rain_chance_pct: [5, 0, 20, 30, 10]
- name: Mumbai
  now: {sky: hazy, temperature_c: 32, humidity_pct: 64, wind_kmh: 12}
  high_c: [33, 34, 36, 35, 33]
  low_c: [23, 24, 25, 24, 22]
  rain_chance_pct: [0, 0, 5, 5, 0]
- name: Nairobi
  now: {sky: partly cloudy, temperature_c: 24, humidity_pct: 53, wind_kmh: 17}
  high_c: [27, 26, 25, 28, 24]
  low_c: [15, 16, 14, 15, 16]
  rain_chance_pct: [35, 60, 70, 20, 55]
- name: Nuuk
  now: {sky: snow, temperature_c: -8, humidity_pct: 79, wind_kmh: 28}
  high_c: [-5, -6, -4, -7, -9]
  low_c: [-11, -12, -9, -13, -15]
  rain_chance_pct: [70, 40, 65, 20, 10]
- name: Oslo
  now: {sky: light snow, temperature_c: -2, humidity_pct: 81, wind_kmh: 11}
  high_c: [1, 3, 4, 2, 0]
  low_c: [-5, -4, -1, -6, -8]
  rain_chance_pct: [60, 25, 45, 15, 10]
- name: Reykjavik
  now: {sky: sleet, temperature_c: 1, humidity_pct: 84, wind_kmh: 41}
  high_c: [3, 4, 2, 1, 3]
  low_c: [-1, 0, -3, -4, -2]
  rain_chance_pct: [80, 65, 35, 30, 55]
- name: Seattle
  now: {sky: rain, temperature_c: 8, humidity_pct: 91, wind_kmh: 16}
  high_c: [10, 11, 13, 12, 9]
  low_c: [4, 5, 6, 3, 2]
  rain_chance_pct: [85, 70, 30, 45, 90]
- name: Sydney
  now: {sky: clear, temperature_c: 26, humidity_pct: 66, wind_kmh: 24}
  high_c: [27, 29, 25, 23, 26]
  low_c: [19, 21, 18, 17, 18]
  rain_chance_pct: [10, 20, 60, 40, 15]
- name: Tokyo
  now: {sky: partly cloudy, temperature_c: 13, humidity_pct: 48, wind_kmh: 14}
  high_c: [14, 12, 15, 17, 16]
  low_c: [6, 5, 7, 9, 8]
  rain_chance_pct: [20, 70, 25, 5, 35]
- name: Toronto
  now: {sky: overcast, temperature_c: -4, humidity_pct: 69, wind_kmh: 27}
  high_c: [0, 2, 5, 3, -1]
  low_c: [-7, -5, -2, -4, -9]
  rain_chance_pct: [25, 65, 50, 10, 30]
- name: Zurich
  now: {sky: fog, temperature_c: 5, humidity_pct: 94, wind_kmh: 6}
  high_c: [8, 10, 13, 11, 7]
  low_c: [1, 2, 4, 3, 0]
  rain_chance_pct: [20, 10, 15, 55, 80]
