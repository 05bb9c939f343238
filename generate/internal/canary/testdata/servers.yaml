# Tools of the kinds that a browser's, a cluster's and a database's servers have.
- {name: browser_press_key, description: Press a key on the keyboard, parameters: {properties: {key: {type: string, description: "Name of the key, such as `ArrowLeft` or `a`"}}, required: [key]}}
- {name: browser_click, description: Click on a web page, parameters: {properties: {target: {type: string, description: An element reference or a CSS selector}}, required: [target]}}
- {name: hover, description: Hovers over an element, annotations: {readOnlyHint: true}, inputSchema: {properties: {uid: {type: string, description: The uid of an element on the page}}, required: [uid]}}
- {name: browser_navigate, description: Navigate to a URL, parameters: {properties: {url: {type: string}}, required: [url]}}
- {name: browser_screenshot, description: Take a screenshot of the current page, parameters: {properties: {filename: {type: string, description: File to save it to}}}}
- {name: browser_close, description: Close the browser}
- name: namespaces_list
  description: List the namespaces in the current cluster
  parameters: {properties: {fieldSelector: {type: string, pattern: '^[.\w]+(=[.\w]+)+$', description: "A field selector (e.g. 'metadata.name=default', 'status.phase=Active')"}}}
- {name: volumes_list, description: List the volumes, parameters: {properties: {selector: {type: string, pattern: '^\w+(=\w+)+$'}, limit: {type: integer}}}}
- {name: pods_delete, description: Delete a Pod in the current or provided namespace, parameters: {properties: {name: {type: string, description: Name of the Pod}, namespace: {type: string}}, required: [name]}}
- {name: apply_manifest, description: Apply a manifest, parameters: {properties: {manifest: {type: string, description: The resource as YAML}}, required: [manifest]}}
- {name: run_query, description: Run a read-only SQL query, parameters: {properties: {query: {type: string}}, required: [query]}}
- {name: search_tickets, description: Search for tickets, parameters: {properties: {query: {type: string, description: A filter in JQL}}, required: [query]}}
- {name: update_ticket, description: Update a ticket, parameters: {properties: {ticket_id: {type: integer}, title: {type: string}}, required: [ticket_id]}}
- {name: create_ticket, description: Create a ticket, parameters: {properties: {title: {type: string}}, required: [title]}}
- {name: get_ticket_type, description: "Get a ticket's type. Deprecated: use get_ticket.", parameters: {properties: {id: {type: integer}}, required: [id]}}
- {name: circle_area, description: Calculate the area of a circle given its radius, parameters: {properties: {radius: {type: number, description: The radius}}, required: [radius]}}
- {name: get_current_time, description: Get the time in a time zone, parameters: {properties: {timezone: {type: string}}, required: [timezone]}}
- {name: scale_recipe, description: Rewrite a recipe, parameters: {properties: {from: {enum: [gram, cup]}, to: {enum: [gram, cup]}}, required: [from, to]}}
- {name: delete_resources, description: Delete resources, parameters: {properties: {kind: {type: string}, namespace: {type: string}}}}
- {name: patch_resource, description: Update a resource, parameters: {properties: {id: {type: integer}, patch: {type: object}}, required: [id]}}
- name: get_deal
  description: "🎯 Purpose:\n  1. Retrieves a deal.\n\n🧭 Usage:\n  1. Requires OAuth.\n  2. Ask for one at a time."
  parameters: {properties: {base_id: {type: integer}, deal_id: {type: integer}, name: {type: string}}, required: [base_id, deal_id]}
- {name: maps_geocode, description: Get the coordinates of an address, parameters: {properties: {address: {type: string}}, required: [address]}}
- {name: create_product, description: Create a product, parameters: {properties: {title: {type: string}}, required: [title]}}
- {name: create_playlist, description: Create a playlist, parameters: {properties: {title: {type: string}}, required: [title]}}
- {name: update_lane, description: Update a lane, parameters: {properties: {lane_id: {type: integer}, closed: {type: boolean}}, required: [lane_id]}}
- {name: edit_badge, description: Edit a badge, parameters: {properties: {badge_id: {type: integer}, icon: {type: string}, reason: {type: string}}, required: [badge_id]}}
- {name: edit_shelf, description: Edit a shelf, parameters: {properties: {shelf_id: {type: integer}, reason: {type: string}, icon: {type: string}}, required: [shelf_id, reason]}}
- {name: copy_card, description: Copy a card to any list, parameters: {properties: {card_id: {type: integer}, list_id: {type: integer}}, required: [card_id, list_id]}}
- {name: archive_card, description: Send a card to the archive, parameters: {properties: {card_id: {type: integer}}, required: [card_id]}}
- {name: update_flag, description: Set or clear a flag, parameters: {properties: {id: {type: integer}, mode: {enum: [set, clear]}}, required: [id, mode]}}
- {name: get_logs, description: Get logs, parameters: {properties: {repo: {type: string}, job_id: {type: integer, description: Required unless all is set}}, required: [repo]}}
- {name: take_snapshot, description: Take a snapshot of the current page, parameters: {properties: {page_id: {type: integer}}, required: [page_id]}}
- {name: get_height, description: Get a building's height, parameters: {properties: {building_name: {type: string}, unit: {enum: [metre, foot]}}, required: [building_name, unit]}}
