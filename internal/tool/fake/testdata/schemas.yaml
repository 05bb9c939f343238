anything: {}
constant: {const: {a: [1]}}
choice: {enum: [1, two, null]}
only null: {type: "null"}
nullable: {type: ["null", integer]}
high integer: {type: integer, minimum: 1000000}
negative integer: {type: integer, exclusiveMaximum: -5}
one integer: {type: integer, exclusiveMinimum: 3, exclusiveMaximum: 5}
narrow number: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.001}
multiple: {type: integer, multipleOf: 250, minimum: 1, maximum: 600}
fractional multiple: {type: number, multipleOf: 0.05}
whole multiple of a fraction: {type: integer, multipleOf: 1.5}
short text: {type: string, maxLength: 3}
long text: {type: string, minLength: 400, maxLength: 401}
pattern: {type: string, pattern: '^[A-Z]{3}-\d+(\.(a|bc))?$'}
long pattern: {type: string, pattern: '^[a-f0-9]+$', minLength: 40, maxLength: 40}
negated class: {type: string, pattern: '^[^a-z ]{2,}$'}
formats:
  required: [a, b, c, d, e, f, g, h, i, j]
  properties:
    a: {format: date}
    b: {format: date-time}
    c: {format: time}
    d: {format: duration}
    e: {format: email}
    f: {format: uri}
    g: {format: uuid}
    h: {format: ipv4}
    i: {format: ipv6}
    j: {format: hostname}
many items: {type: array, minItems: 20, items: {type: boolean}}
no items: {type: array, maxItems: 0}
unique items: {type: array, minItems: 3, uniqueItems: true, items: {enum: [a, b, c]}}
tuple: {type: array, prefixItems: [{type: number}, {type: string}], items: false}
all of:
  allOf:
    - {required: [a], properties: {a: {type: integer}}}
    - {required: [b], properties: {b: {type: boolean}}}
any of: {anyOf: [{type: "null"}, {type: array, items: {type: integer}}]}
closed object: {type: object, additionalProperties: false, properties: {a: false}}
map of numbers: {type: object, additionalProperties: {type: integer}, required: [a]}
few properties: {type: object, minProperties: 1, maxProperties: 1, properties: {a: {}, b: {}}}
