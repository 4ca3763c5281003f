# One experiment with linear classifiers: every combination of its lists is run.
type: object
additionalProperties: false
required: [tasks]
properties:
  name: {$ref: name.yaml, default: main}
  slice: {$ref: name.yaml}
  protocol: {enum: [fair, original], title: protocol, default: fair}
  tasks: {type: array, minItems: 1, uniqueItems: true, items: {type: string, choices: dataset}}
  methods: {$ref: methods.yaml, default: [constant, bow, lsa, elsa]}
  splits: {type: integer, minimum: 1, default: 3}
  deduplicate: {type: boolean, default: false}
  C: {$ref: positive_numbers.yaml, default: [1]}

  schemes: {type: array, minItems: 1, items: {type: string}, default: [tfidf]}
  terms: {enum: [words, bigrams, both], default: words}
  unit_rows: {type: boolean, default: false}
  labelled_share: {type: number, exclusiveMinimum: 0, maximum: 1, default: 1}
  shuffle_labels: {type: boolean, default: false}

  dims: {$ref: counts.yaml, default: [200]}
  solver: {enum: [warm, gensim], title: solver, default: warm}
  unlabelled: {type: boolean, default: false}
  learning_rates: {$ref: positive_numbers.yaml, default: [0.1]}
  classifier_rates: {$ref: positive_numbers.yaml, default: [0.01]}
  steps: {$ref: counts.yaml, default: [1]}
  max_epochs: {type: integer, minimum: 0, default: 500}
  stop_rule: {type: boolean, default: true}
  record:
    type: array
    items: {enum: [curves, weights, stability, spectrum], title: record}
    default: [curves, weights]
  watch: {type: array, items: {type: string}, default: []}

  vectors: {type: string, choices: vectors}
  vector_epochs: {$ref: counts.yaml, default: [5]}
  classifiers:
    type: array
    minItems: 1
    items: {enum: [lr, svc], title: classifier}
    default: [lr]
  gammas: {$ref: positive_numbers.yaml, default: [1]}
