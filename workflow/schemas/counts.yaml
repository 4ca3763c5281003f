type: array
minItems: 1
uniqueItems: true
items: {type: integer, minimum: 1}
