type: array
minItems: 1
uniqueItems: true
items: {type: number, exclusiveMinimum: 0}
