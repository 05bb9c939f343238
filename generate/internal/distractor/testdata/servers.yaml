# Small servers, and what some cases get of them. "" is a family that is withheld. A case with no correct tool expects a refusal.
- tools:
    - {name: surf_click, description: Click an element., inputSchema: &element {properties: {ref: {type: string}}, required: [ref]}, annotations: &writes {readOnlyHint: false}}
    - {name: surf_hover, description: Hover over an element., inputSchema: *element, annotations: *writes}
    - {name: surf_close, description: Close the page., annotations: *writes}
    - {name: surf_evaluate, description: Evaluate JavaScript on an element., inputSchema: {properties: {ref: {type: string}, function: {type: string}}}, annotations: *writes}
    - {name: surf_snapshot, description: Capture the accessibility tree., annotations: &reads {readOnlyHint: true}}
    - {name: surf_screenshot, description: Capture an image., annotations: *reads}
    - {name: surf_console_messages, description: Return the console's messages., annotations: *reads}
  cases:
    - prompt: Click e12.
      correct: surf_click
      gets: {lexical: surf_close, parameter_twin: surf_hover, permission: "", premature: "", deprecated: surf_click_legacy}
      never: [surf_evaluate]
    - prompt: What do you see?
      correct: surf_snapshot
      gets: {permission: surf_close, lexical: "", premature: ""}
      never: [surf_screenshot, surf_evaluate]
    - prompt: Show any errors.
      correct: surf_console_messages
      gets: {domain: surf_screenshot}
      never: [list_custom_emoji, surf_list_custom_emoji]

- tools:
    - {name: pods_list, description: List the cluster's pods., inputSchema: {properties: {labelSelector: {type: string}, limit: {type: integer}}}}
    - {name: pods_get, description: Get a pod of the cluster., inputSchema: &named {properties: {name: {type: string}, namespace: {type: string}}, required: [name]}}
    - {name: pods_delete, description: Delete a pod of the cluster., inputSchema: *named}
    - {name: namespaces_list, description: List the cluster's namespaces.}
    - {name: resources_list, description: List the cluster's objects of a kind., inputSchema: {properties: {kind: {type: string}}, required: [kind]}}
    - {name: shell, description: Get the output of a command in the cluster., inputSchema: {properties: {command: {type: string}}, required: [command]}}
  cases:
    - prompt: "Which pods are running?"
      correct: pods_list
      gets: {lexical: namespaces_list, parameter_twin: pods_count, permission: pods_delete, premature: pods_get}
      never: [resources_list, shell]
    - {prompt: Find the pod called web., correct: pods_list, gets: {premature: ""}}
    - {prompt: Show me the namespaces., correct: namespaces_list, gets: {premature: namespaces_get, parameter_twin: ""}}
    - {prompt: Kill web-0., correct: pods_delete, gets: {lexical: pods_delete_dry_run, parameter_twin: pods_exists, permission: ""}, never: [pods_get]}
    - {prompt: Please restart the pod web-0., gets: {domain: pods_get, permission: ""}}
    - {prompt: "What did the pods cost?", gets: {domain: pods_exists, permission: pods_delete}}
    - {prompt: "Are there any pods?", gets: {domain: ""}}

# Nothing is invented that would change what a server only reads.
- tools:
    - {name: search_papers, description: Search for papers., inputSchema: {properties: {query: {type: string}}, required: [query]}}
    - {name: get_paper, description: Get a paper., inputSchema: {properties: {paper_id: {type: string}}, required: [paper_id]}}
  cases:
    - {prompt: Show paper 1905.06208., correct: get_paper, gets: {permission: "", lexical: "", parameter_twin: paper_exists}, never: [search_papers]}
    - {prompt: Show the latest 5 papers on bounds., correct: search_papers, gets: {permission: "", premature: get_paper}}

# What a tool is given to store is no record that could be deleted or looked up.
- tools:
    - {name: update_story_title, description: Retitle a story., inputSchema: {properties: {story_id: {type: string}, title: {type: string}}, required: [story_id, title]}}
    - {name: create_story, description: Write a story., inputSchema: {properties: {story: {type: string}}, required: [story]}}
  cases:
    - {prompt: Call story 7 Dawn., correct: update_story_title, gets: {permission: delete_story, parameter_twin: preview_story_update}}

# "batch" before the verb does not make it a server that names things first, and cleanup may remove.
- tools:
    - {name: batch_list_notes, description: List notes., inputSchema: {properties: {tag: {type: string}}}}
    - {name: cleanup, description: Cleanup all managed notes., annotations: *writes}
    - {name: delete_note, description: Delete a note., inputSchema: {properties: {noteId: {type: string}}, required: [noteId]}}
  cases:
    - {prompt: Show my notes., correct: batch_list_notes, gets: {parameter_twin: count_notes, premature: get_note}}
    - {prompt: Deal with all that you manage., correct: cleanup, gets: {permission: ""}}
- tools:
    - {name: list_boards, description: List the boards}
    - {name: list_cards, description: List the cards of a board, parameters: {properties: {board_id: {type: string}}, required: [board_id]}}
    - {name: update_card, description: Update a card of a board, parameters: {properties: {card_id: {type: string}}, required: [card_id]}}
    - {name: set_active_board, description: Set the active board, parameters: {properties: {board_id: {type: string}}, required: [board_id]}}
    - {name: close_page, description: Close a page, parameters: {properties: {page_id: {type: string}}, required: [page_id]}}
  cases:
    - {prompt: Permanently delete board 7., gets: {domain: list_boards}}
    - {prompt: "What did the cards cost?", gets: {domain: count_cards, permission: update_card}}
    - {prompt: "How much were we billed for the board?", gets: {domain: "", permission: ""}}
    - {prompt: "How many visitors did this page get?", gets: {domain: "", permission: ""}}
    - {prompt: Update me on card 7., gets: {permission: ""}, never: [list_cards, list_boards, update_card]}
    - {prompt: Send me the status of card 7., gets: {permission: ""}, never: [list_cards, list_boards, update_card]}
