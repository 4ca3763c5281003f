# Methods as `termwise fit` trains them, on the same splits. `termwise compare` writes one.
type: object
additionalProperties: false
required: [tasks]
properties:
  name: {$ref: name.yaml, default: comparison}
  tasks: {type: array, minItems: 1, uniqueItems: true, items: {type: string, choices: dataset}}
  methods: {$ref: methods.yaml, uniqueItems: true, default: [wordsum, nbsvm, tfidf_svm]}
  splits: {type: integer, minimum: 1, default: 5}
  own_test: {type: boolean}
  deduplicate: {type: boolean}
  per_class: {type: integer, minimum: 2}
  vectors: {type: string, choices: vectors}
