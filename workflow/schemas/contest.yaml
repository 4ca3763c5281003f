# Methods that meet on the same folds. Each brings its own grid, and is tested once per fold.
type: object
additionalProperties: false
required: [tasks]
properties:
  name: {$ref: name.yaml, default: contest}
  tasks: {type: array, minItems: 1, uniqueItems: true, items: {type: string, choices: dataset}}
  methods: {$ref: methods.yaml, uniqueItems: true, default: [wordsum, nbsvm, tfidf_svm]}
  folds: {type: integer, minimum: 2, default: 10}
  vectors: {type: string, choices: vectors}
  development: {type: array, items: {type: string, choices: dataset}, default: []}
  optional: {type: boolean, default: false}
