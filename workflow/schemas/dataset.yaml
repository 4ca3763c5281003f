# A dataset of the user's own.
type: object
additionalProperties: false
required: [name, path]
properties:
  name: {$ref: name.yaml}
  path: {type: string}
