# A collection of the user's own: a folder in BEIR's layout, or three tables.
type: object
additionalProperties: false
required: [name, path]
properties:
  name: {$ref: name.yaml}
  path: {type: string}
  queries: {type: string}
  judgements: {type: string}
  # Of the documents, as the flags of `termwise index`.
  text: {anyOf: [{type: [string, integer]}, {type: array, minItems: 1, items: {type: [string, integer]}}]}
  id: {type: [string, integer]}
