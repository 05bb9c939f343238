# Calls, each with a pattern that its made-up result must match (has) and one that it must not (lacks).

# One noun in several domains.
- {name: events_list, description: List Kubernetes events, args: {namespace: shop}, has: '"reason":"Scheduled","object":"Pod/[^"]+","namespace":"shop"', lacks: organizer|title}
- {name: events_list, description: List Kubernetes events, args: {fieldSelector: type=Warning}, has: BackOff, lacks: Normal}
- {name: list_events, description: List the events of a calendar, args: {timeMin: "2026-04-01T00:00:00Z"}, has: '"start":"2026-04-01T', lacks: Pod|2026-03}
- {name: list_events, description: List audit events, has: '^\{"events":\[\{"id":"\w+","name":"Event \d+","updated_at"', lacks: Pod|start}
- {name: list_releases, args: {repo: shop}, description: List the releases of a repository, has: '"tag":"v2'}
- {name: list_releases, args: {artist: Nina}, description: List the releases of a band, has: Nina, lacks: '"tag"'}
- {name: list_requests, description: List the leave requests of a branch office, has: requests, lacks: title}
- {name: browser_snapshot, has: 'ref=e1'}
- {name: create_snapshot, description: Create a snapshot of a volume, has: '^\{"success":true,"id":"\w+"\}$'}

# The verb, wherever it stands.
- {name: pods_get, description: Get a Kubernetes Pod, args: {name: web-0}, has: '^\{"name":"web-0","namespace":"default","status":"Running"'}
- {name: kubectl_get, args: {resourceType: pods, labelSelector: app=cart}, has: '"pods":\[\{"name":"cart-'}
- {name: git_branch, description: List Git branches, has: '\[\{"name":"\w+/'}
- {name: git_commit, description: Records changes, has: '"success":true,"sha":"[0-9a-f]{40}"'}
- {name: issue_write, args: {method: create, repo: shop}, description: Write to a repository, has: '"success":true,"number":\d+'}
- {name: browser_drop, description: Drop files onto an element, args: {target: e5}, has: '^\{"success":true,"target":"e5"\}$'}
- {name: browser_press_key, description: Press a key, args: {key: Enter}, has: '^\{"success":true,"key":"Enter"\}$'}
- {name: frobnicate, has: '^\{"success":true\}$'}

# The arguments.
- {name: getIssue, args: {issue_id: 7, token: s3cret, api_key: s3cret}, has: '^\{"issue_id":7,"title":"[A-Z]', lacks: s3cret}
- {name: list_orders, description: List a customer's orders, args: {status: held, limit: 2}, has: '"orders":\[(\{"id":[^}]*"status":"held"[^}]*\},?){2}\]'}
- {name: search_issues, args: {query: "login crash state:closed", repo: a}, description: Search GitHub, has: '"title":"Login crash","state":"closed"', lacks: '"open"'}
- {name: search_files, args: {path: /srv, pattern: "**/*.go"}, has: '"/srv/main.go"', lacks: txt}
- {name: read_file, args: {path: a/settings.yaml}, has: '^name: '}
- {name: get_stock_price, args: {symbol: ACME}, has: '^\{"symbol":"ACME","price":\d+\.\d\d\}$'}
- {name: query, args: {sql: "SELECT c.email, sum(total) AS spent, city FROM c WHERE city = 'Oslo' GROUP BY 1 LIMIT 2"}, has: '^\{"rows":\[(\{"email":"\w+@[^"]+","spent":\d+,"city":"Oslo"\},?){2}\]\}$'}
- {name: query, args: {sql: "select count(*) from t"}, has: '^\{"rows":\[\{"count":\d+\}\]\}$'}

# An output schema.
- name: open_nodes
  args: {names: [Ada, Acme]}
  output: {properties: {entities: {items: {properties: {name: {type: string}}}}, total: {type: integer}, error: {type: [string, "null"]}}, required: [error]}
  has: '^\{"entities":\[\{"name":"Ada"\},\{"name":"Acme"\}\],"total":2,"error":null\}$'
- name: delete_sensor
  args: {sensorId: s1}
  output: {properties: {sensor_id: {type: string}, message: {type: string}, calibration: {type: string}}}
  has: '^\{"sensor_id":"s1","message":"OK"\}$'
- name: create_comment
  args: {text: Approved}
  output: {properties: {createdTime: {type: string}, updated: {type: string, format: date-time}, parentCommentId: {type: string}, author: {properties: {name: {}, email: {}}}}}
  has: '^\{"createdTime":"2026-03-10T[^"]+","updated":"[^"]+","author":\{"name":"[A-Z]\w+ [A-Z]\w+","email":"\w+\.\w+@[^"]+"\}\}$'
- name: delete_records
  args: {table: t, recordIds: [r1, r2]}
  output: {properties: {records: {items: {properties: {id: {type: string}, fields: {type: object, propertyNames: {type: string}}}}}}}
  has: '^\{"records":\[\{"id":"r1","fields":\{"name":"Record \d"\}\},\{"id":"r2",'

# A batch.
- {name: batch_create_objects, args: {kind: contacts, inputs: [{email: a}, {email: b}]}, has: '^\{"results":\[\{"success":true,"id":"\w+","email":"a"\},\{"success":true,"id":"\w+","email":"b"\}\]\}$'}
- {name: create_table, args: {name: t, fields: [a, b]}, has: '^\{"success":true', lacks: results}
- {name: get_tasks, args: {project_ids: [p1]}, has: '"tasks":\['}
