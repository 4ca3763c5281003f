# Retrievers on collections of judged queries.
type: object
additionalProperties: false
required: [tasks]
properties:
  name: {$ref: name.yaml, default: search}
  tasks: {type: array, minItems: 1, uniqueItems: true, items: {type: string, choices: collection}}
  methods: {$ref: methods.yaml, uniqueItems: true, default: [soft_bm25, bm25, bm25_rm3, tfidf, lsa]}
  tune_on: {type: array, uniqueItems: true, items: {type: string, choices: collection}, default: []}
  development: {type: boolean}
  vectors: {type: string, choices: vectors}
  paraphrases: {type: array, uniqueItems: true, items: {type: string, choices: paraphrases}, default: []}
