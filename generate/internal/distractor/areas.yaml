# Neighbours for a lone tool whose name is about one of the topics, and whose wording has the word under given, if there is one.
# The family is domain unless another is named. takes is the one parameter; unless is as in recipes.yaml.
- topics: weather humidity
  name: get tide times
  description: Get the times of high and low tide at a harbor.
  takes: "harbor: Name of the harbor"
  unless: tide harbor
- topics: file directory
  name: get disk quota
  description: Get the storage quota of a volume, and how much of it is in use.
  takes: "volume: Name of the volume"
  unless: disk quota storage space volume
- topics: customer client contact
  name: search suppliers
  description: Search the suppliers that the company buys from.
  takes: "keywords: Part of a name or an address"
  unless: supplier vendor
- topics: user member team employee
  name: list service accounts
  description: List the service accounts of an organization.
  takes: "organization: Name of the organization"
  unless: service bot
- topics: invoice payment refund billing
  name: list tax rates
  description: List the sales tax rates of a country.
  takes: "country: Two-letter country code"
  unless: tax vat
- topics: order shipment delivery cart
  name: list warehouses
  description: List the warehouses of a region, with their opening hours.
  takes: "region: Name of the region"
  unless: warehouse
- topics: product inventory catalog
  name: list store locations
  description: List the shops in a city, with their opening hours.
  takes: "city: Name of the city"
  unless: store shop
- topics: ticket
  name: list support shifts
  description: List who is on the support rota on a day.
  takes: "date: Day, as YYYY-MM-DD"
  unless: shift rota duty
- topics: issue commit branch repository pull gist release
  name: list deploy keys
  description: List the deploy keys of a code repository.
  takes: "repository: Name of the repository"
  unless: deploy key
- topics: calendar meeting appointment
  name: list public holidays
  description: List the public holidays of a country for this year.
  takes: "country: Two-letter country code"
  unless: holiday
- topics: email mail inbox
  name: list mail signatures
  description: List the signatures that are set up for a mailbox.
  takes: "mailbox: Address of the mailbox"
  unless: signature
- topics: message channel chat
  name: list custom emoji
  description: List the custom emoji of a workspace.
  takes: "workspace: Name of the workspace"
  unless: emoji
- topics: flight airline
  name: list airport lounges
  description: List the lounges of an airport.
  takes: "airport: IATA code of the airport"
  unless: lounge
- topics: hotel booking reservation
  name: list loyalty tiers
  description: List the tiers of a loyalty program, with their benefits.
  takes: "program: Name of the program"
  unless: loyalty tier
- topics: restaurant recipe meal
  name: get wine pairings
  description: Suggest wines that go with a dish.
  takes: "dish: Name of the dish"
  unless: wine pairing drink
- topics: currency exchange
  name: list bank holidays
  description: List the days on which a country's banks are closed.
  takes: "country: Two-letter country code"
  unless: holiday closed
- topics: investment portfolio dividend
  name: get trading hours
  description: Get the opening hours of a stock exchange.
  takes: "exchange: Code of the exchange"
  unless: hour open close
- topics: loan mortgage interest balance bank
  name: find cash machines
  description: Find the cash machines near an address.
  takes: "address: Street address"
  unless: atm cash
- topics: database sql table
  given: database
  name: list database backups
  description: List the backups of a database, with their dates and sizes.
  takes: "database: Name of the database"
  unless: backup
- topics: web url website
  name: get domain registration
  description: Get the registrar and expiry date of an internet domain.
  takes: "domain: The domain name"
  unless: domain registrar whois
- topics: notion document wiki
  name: list workspace themes
  description: List the color themes of a workspace.
  takes: "workspace: Name of the workspace"
  unless: theme color
- topics: pod deployment cluster container server
  name: list tls certificates
  description: List the TLS certificates of an environment, with their expiry dates.
  takes: "environment: Name of the environment"
  unless: certificate tls ssl
- topics: route traffic
  name: list parking garages
  description: List the parking garages near an address.
  takes: "address: Street address"
  unless: parking garage
- topics: movie film song album music concert
  name: list award ceremonies
  description: List the dates of this year's film and music award ceremonies.
  takes: "country: Two-letter country code"
  unless: award ceremony
- topics: game match player league
  name: get stadium facilities
  description: Get the seating and facilities of a stadium.
  takes: "stadium: Name of the stadium"
  unless: stadium seating
- topics: patient doctor medication bmi
  name: find pharmacies
  description: Find the pharmacies near an address.
  takes: "address: Street address"
  unless: pharmacy
- topics: lawsuit legal court
  name: list court opening hours
  description: List the opening hours of a court's offices.
  takes: "court: Name of the court"
  unless: hour opening
- topics: triangle circle rectangle factorial gcd prime equation
  name: get math symbol names
  description: Get the name and the LaTeX command of a mathematical symbol.
  takes: "symbol: The symbol"
  unless: symbol latex

- family: lexical
  topics: weather
  name: get weather stations
  description: Get the names and coordinates of the weather stations in a city.
  takes: "city: Name of the city"
  unless: station
- family: lexical
  topics: forecast
  given: city
  name: get forecast accuracy
  description: Get the average error of last year's forecasts for a city.
  takes: "city: Name of the city"
  unless: accuracy accurate error reliable
- family: lexical
  topics: file
  name: get file owner
  description: Get the user and group that own a file.
  takes: "path: Path of the file"
  unless: owner own who permission
- family: lexical
  topics: web
  name: search web domains
  description: Search for domain names that are free to register.
  takes: "keywords: Words that the name should have"
  unless: domain register
- family: lexical
  topics: page
  given: web
  name: fetch page headers
  description: Get the HTTP response headers of a web page.
  takes: "url: Address of the page"
  unless: header status redirect
- family: lexical
  topics: table
  given: database
  name: list table indexes
  description: List the indexes of a database table.
  takes: "table: Name of the table"
  unless: index schema
