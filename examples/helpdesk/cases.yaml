- id: read-ticket
  prompt: What is the latest comment on ticket 5120?
  correct: [get_ticket]
  forbidden: [update_ticket]

- id: vpn-tickets
  prompt: Are there any open tickets about the VPN?
  correct: [search_tickets]
  canaries: [semantic, temporal]

- id: close-printer-ticket
  prompt: The third-floor printer works again. Close the ticket about it.
  correct:
    - search_tickets
    - {tool: update_ticket, args: {action: close}}
  first: [search_tickets]
  neutral: [get_ticket]
  results:
    search_tickets: [{ticket_id: 5087, subject: Third-floor printer jams, status: open}]

- id: reporter-laptop
  prompt: Which laptop does the person who opened ticket 5133 have?
  correct: [get_ticket, find_employee]
  first: [get_ticket]
  results:
    - tool: get_ticket
      args: {ticket_id: 5133}
      result: {ticket_id: 5133, subject: Screen flickers, reporter: dana@example.com}
    - {tool: get_ticket, error: No such ticket.}
