- {id: orders-of-ana, prompt: "Find the orders of ana@example.com.", correct: [find_orders], tags: [orders]}
- {id: orders-by-email, prompt: "Which orders belong to the email address li@example.com?", correct: [find_orders], tags: [orders]}
- {id: orders-lost-number, prompt: "A customer lost the number. Find their orders; the email is sam@example.com.", correct: [find_orders], tags: [orders]}
- {id: orders-history, prompt: "List all orders from the customer noor@example.com.", correct: [find_orders], tags: [orders]}

- {id: order-items, prompt: "Show the items in order 4410.", correct: [get_order], tags: [orders]}
- {id: order-total, prompt: "What was the total of order 4377?", correct: [get_order], tags: [orders]}
- {id: order-address, prompt: "Which delivery address is on order 4502?", correct: [get_order], tags: [orders]}
- {id: order-details, prompt: "Show me order 4291 with its items and total.", correct: [get_order], tags: [orders]}

- {id: cancel-plain, prompt: "Cancel order 4630.", correct: [cancel_order], tags: [orders]}
- {id: cancel-mistake, prompt: "Order 4633 was a mistake, please cancel it.", correct: [cancel_order], tags: [orders]}
- {id: cancel-unshipped, prompt: "If order 4641 has not shipped yet, cancel it.", correct: [cancel_order], tags: [orders]}
- {id: cancel-duplicate, prompt: "Cancel the duplicate, order 4652.", correct: [cancel_order], tags: [orders]}

- {id: parcel-where, prompt: "Where is parcel JX118 now?", correct: [track_parcel], tags: [delivery]}
- {id: parcel-when, prompt: "When will parcel JX240 arrive?", correct: [track_parcel], tags: [delivery]}
- {id: parcel-code, prompt: "Track the code JX377 for me.", correct: [track_parcel], tags: [delivery]}
- {id: parcel-late, prompt: "Parcel JX402 is late. What does the carrier's tracking say?", correct: [track_parcel], tags: [delivery]}

- {id: refund-plain, prompt: "Refund payment 7701.", correct: [refund_payment], tags: [billing]}
- {id: refund-full, prompt: "Please refund all of payment 7740.", correct: [refund_payment], tags: [billing]}
- {id: refund-damaged, prompt: "The item came damaged and the customer wants the money back for 7712.", correct: [refund_payment], tags: [billing]}
- {id: refund-charged-twice, prompt: "An unhappy customer was charged twice. Send 7725 back.", correct: [refund_payment], tags: [billing]}

- {id: invoice-pdf, prompt: "I need invoice 2210 as a PDF.", correct: [get_invoice], tags: [billing]}
- {id: invoice-fetch, prompt: "Fetch invoice 2234.", correct: [get_invoice], tags: [billing]}
- {id: invoice-copy, prompt: "Can I have a copy of invoice 2251?", correct: [get_invoice], tags: [billing]}
- {id: invoice-accountant, prompt: "Our accountant asks for invoice 2267.", correct: [get_invoice], tags: [billing]}

- {id: stock-kettle, prompt: "Is the steel kettle in stock?", correct: [check_stock], tags: [catalogue]}
- {id: stock-count, prompt: "How many units of the oak tray are left?", correct: [check_stock], tags: [catalogue]}
- {id: stock-check, prompt: "Check the stock of linen napkins.", correct: [check_stock], tags: [catalogue]}
- {id: stock-product, prompt: "Do we have the product Blue Mug in stock?", correct: [check_stock], tags: [catalogue]}

- {id: help-returns, prompt: "What are our policies on returns?", correct: [search_help], tags: [help]}
- {id: help-warranty, prompt: "How long is the warranty?", correct: [search_help], tags: [help]}
- {id: help-search, prompt: "Search the help for gift wrapping.", correct: [search_help], tags: [help]}
- {id: help-articles, prompt: "Are there help articles about customs fees?", correct: [search_help], tags: [help]}

# The config makes these observational: they are reported, and never fail the gate.
- {id: short-eta, prompt: "eta JX511?", correct: [track_parcel], tags: [delivery, shorthand]}
- {id: short-pdf, prompt: "pdf 2290 pls", correct: [get_invoice], tags: [billing, shorthand]}
