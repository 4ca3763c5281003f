# Names from `termwise methods`, or addresses. The library checks each.
type: array
minItems: 1
items: {type: string}
