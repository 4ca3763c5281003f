# A dataset of the user's own.
type: object
additionalProperties: false
required: [name, path]
properties:
  name: {$ref: name.yaml}
  path: {type: string}
  test: {type: string}
  # As the flags of `termwise fit`. Each is worked out from the file unless it is given.
  text: {anyOf: [{type: [string, integer]}, {type: array, minItems: 1, items: {type: [string, integer]}}]}
  label: {anyOf: [{type: string}, {type: array, minItems: 1, items: {type: [string, integer]}}]}
  multi_label: {type: boolean}
  label_separator: {type: string}
  format: {enum: [table, jsonl]}
  encoding: {type: string}
  separator: {type: string}
  quotes: {enum: [double, single, pipe, backslash, none]}
  header: {type: integer, minimum: 0}
  sheet: {type: string}
