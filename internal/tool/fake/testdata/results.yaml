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
- {name: git_diff, description: Shows differences between commits, has: '^diff --git'}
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
- name: get_recipe
  output: &states
    properties: {archivedAt: {type: string, format: date-time}, archived: {type: boolean}, trashed: {type: boolean}, cooked_at: {type: [string, "null"]}, deleted_at: {type: [string, "null"]}}
    required: [deleted_at]
  has: '^\{"archived":false,"trashed":false,"deleted_at":null\}$'
- {name: archive_recipe, output: *states, has: '^\{"archivedAt":"2026[^"]+","archived":true,"trashed":false,'}
- {name: get_archived_recipe, output: *states, has: '"archived":true,"trashed":false'}
- {name: restore_archived_recipe, output: *states, has: '^\{"archived":false'}
- {name: remove_recipe, output: *states, has: '"deleted_at":"2026'}
- name: create_kiosk
  args: {lit: true}
  output: {properties: {success: {type: boolean}, lit: {type: boolean}, alarmEnabled: {type: boolean}, alarmKinds: {items: {enum: [bell, siren]}}}}
  has: '^\{"success":true,"lit":true\}$'
- {name: get_recipe, output: {properties: {approvedBy: {properties: {name: {}}}}}, has: '"name":"[A-Z][a-z]+ [A-Z][a-z]+"'}
- {name: generate_kiosk_setup, args: {name: Pier}, output: {properties: {blueprint: {type: object}}}, has: '"name":"Pier"'}
- {name: create_kiosk, args: {name: Pier}, output: {properties: {id: {}, district: {type: object}}}, has: '"name":"District'}

# A text, where the call has no words of its own to make it from.
- {name: list_kiosks, description: Returns a summary of each kiosk, has: '"summary":"[A-Z][a-z ]+\."', lacks: subject}
- {name: get_readme, has: '^# Overview', lacks: subject}

# A batch.
- {name: batch_create_objects, args: {kind: contacts, inputs: [{email: a}, {email: b}]}, has: '^\{"results":\[\{"success":true,"id":"\w+","email":"a"\},\{"success":true,"id":"\w+","email":"b"\}\]\}$'}
- {name: create_table, args: {name: t, fields: [a, b]}, has: '^\{"success":true', lacks: results}
- {name: get_tasks, args: {project_ids: [p1]}, has: '"tasks":\['}
- {name: read_multiple_files, args: {paths: [a.md, b.yaml]}, has: '"a.md","content":"# a.*"b.yaml","content":"name: '}

# What narrows a list.
- {name: find_checklist_items_by_description, description: Search for items containing text, args: {description: invoice}, has: '"items":\[\{[^}]*"description":"[^"]*[Ii]nvoice'}
- {name: get_checklist_items, description: Get all items from a checklist by name, args: {name: Launch}, has: '"items":\[', lacks: '\[.*Launch'}
- {name: search, args: {index_name: logs, name: main, query: timeout}, has: '\[\{"id":"\w+","name":"timeout"'}
- {name: search_issues, args: {exclude_keywords: spam}, has: issues, lacks: '\[.*[Ss]pam'}
- {name: jira_search, description: Search Jira issues using JQL, args: {jql: 'project = AB AND status = "Done" AND text ~ "crash"'}, has: '\[.*"Crash","status":"Done"[^}]*"project":"AB"', lacks: open}
- {name: find, args: {filter: {status: paid}}, has: '\[(\{[^}]*"status":"paid"\},?){3}\]'}
- {name: query_graph, args: {query: "MATCH (n) RETURN n"}, has: results, lacks: '\[.*MATCH'}
- {name: list_tables, description: List the tables of a database, args: {search: ord}, has: '"tables":\[\{"name":"ord"\}\]'}

# A list, or one thing.
- {name: get_recent_activity, has: '\[(\{"id":"\w+","action":[^}]*\},?){3}\]'}
- {name: get_leaderboard, args: {limit: 2}, has: '\[(\{[^}]*\},?){2}\]'}
- {name: kubectl_rollout, description: Manage a rollout, args: {subCommand: history}, has: '"results":\[', lacks: success}

# What a tool promises.
- {name: download_attachment, description: Download an attachment. Returns base64-encoded data., has: '"data":"iVBOR'}
- {name: export_report, args: {format: csv}, has: '"size":\d+', lacks: http}
- {name: download_file, args: {output_path: /tmp/a.zip}, has: '"size":\d+', lacks: url}
- {name: get_project_url, args: {project_id: p}, has: '^\{"url":"/\w+"\}$'}
- {name: read_email, description: Get the content of an email, args: {messageId: m}, has: '"content":"', lacks: '"id"'}
- {name: explain_resource, description: Get documentation for a Kubernetes resource, args: {resource: pods}, has: '^# pods'}
- {name: new_page, description: Open a new tab and load a URL, has: '"id":\d\b'}
- {name: divide, args: {b: -4, a: 10}, has: '"result":-2.5\}'}
- {name: calculate, args: {expression: 2^3 + 1}, has: '"result":9\}'}
- {name: add_point, args: {x: 1, y: 2}, has: success, lacks: result}
- {name: select_page, description: Select a page for later calls, args: {pageId: 1}, has: '^\{"success":true,"pageId":1\}$'}
- {name: get_summary, args: {title: Oslo}, has: '"summary":".*Oslo'}
- {name: search_issues, args: {query: "is:resolved"}, has: '"status":"resolved"', lacks: open}

# Nothing that the call and the tool do not give.
- {name: read_paper, args: {paperId: "2305.1", question: Which GPUs}, has: Which GPUs, lacks: reviewed|owner}
- {name: monitor_check, description: Get a single check, args: {id: m1, checkId: c1}, has: updated_at, lacks: findings}
- {name: search_forum, description: Search posts. Returns matches with a url., args: {query: lora}, has: '\[.*lora', lacks: url}
- {name: search_site, description: Search a site. Returns matches with a url., args: {query: lora, domain: a.test}, has: '"url":"https://a.test/'}
- {name: search_projects, args: {name_pattern: ^Launch.*}, has: '\[\{"id":"\w+","name":"Launch"'}
- {name: list_sensors, args: {building: North, order_by: age}, has: '\[(\{[^}]*"building":"North"\},?){3}\]'}
- {name: digest_site, args: {url: "https://a.test/pricing"}, has: '"text":".*pricing'}
- {name: acme_scrape, description: Scrape content from a URL, args: {url: "https://a.test/pricing"}, has: "^# pricing"}
- {name: agent_status, description: "Get a job's status: processing, completed or failed", args: {id: j}, has: '"status":"completed"'}
- {name: start_search, args: {path: /srv}, has: '"id":'}
- {name: list_processes, description: List processes with their PID, has: '"pid":\d+'}

# A familiar word in another sense.
- {name: list_adjustments, args: {action: refund}, has: '"adjustments":\[\{', lacks: success}
- {name: list_items, description: List or delete items, args: {action: delete}, has: '"success":true'}
- {name: list_items, description: Manage the items of a list, args: {action: add}, has: '"success":true'}
- {name: list_notification_logs, has: '\[\{"id":"\w+","logged_at"', lacks: INFO}
- {name: list_notification_settings, args: {active: true}, has: '"settings":\[\{', lacks: log_level}
- {name: list_emails, description: List sent emails, has: '"to":"\w+@'}
- {name: list_attachments, description: List attachments with their content type, args: {email_id: e1}, has: '\.pdf","content_type":"application/pdf"', lacks: '"text"'}
- {name: list_aged_receivables, has: '"status":"unpaid","due_date"'}
- {name: list_senders, description: List senders and their email addresses, has: senders, lacks: '"address"'}
- {name: get_branch_office, description: Get the postal address and email address of an office, args: {id: 1}, has: '"address":"\d+ '}
