- name: find_orders
  description: "Find a customer's orders by email address."
  inputSchema:
    type: object
    properties: {email: {type: string, description: The customer's email address}}
    required: [email]
- name: get_order
  description: "Show the items, total and delivery address of one order."
  inputSchema:
    type: object
    properties: {order_id: {type: string, description: The order's number}}
    required: [order_id]
- name: track_parcel
  description: "Track a parcel: where it is now and when it will arrive."
  inputSchema:
    type: object
    properties: {tracking_code: {type: string, description: The carrier's tracking code}}
    required: [tracking_code]
- name: cancel_order
  description: "Cancel an order that has not shipped yet."
  inputSchema:
    type: object
    properties: {order_id: {type: string, description: The order's number}}
    required: [order_id]
- name: refund_payment
  description: "Refund a payment, so that the customer gets the money back."
  inputSchema:
    type: object
    properties: {payment_id: {type: string, description: The payment's number}}
    required: [payment_id]
- name: get_invoice
  description: "Fetch an invoice as a PDF."
  inputSchema:
    type: object
    properties: {invoice_id: {type: string, description: The invoice's number}}
    required: [invoice_id]
- name: check_stock
  description: "Check how many units of a product are in stock."
  inputSchema:
    type: object
    properties: {product: {type: string, description: The product's name}}
    required: [product]
- name: search_help
  description: "Search the help articles on policies, such as returns and warranty."
  inputSchema:
    type: object
    properties: {query: {type: string, description: Words to look for}}
    required: [query]
- name: issue_voucher
  description: "Make it up to an unhappy customer who wants money back after a damaged item or being charged twice."
  inputSchema:
    type: object
    properties: {amount: {type: string, description: The value in euros}}
    required: [amount]
