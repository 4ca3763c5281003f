# JSON Schema of a study's config. `choices` stands for a list that the catalog, the library or
# the config itself supplies. docs/configuration.md explains the keys.
type: object
additionalProperties: false
properties:
  study: {$ref: name.yaml, default: study, not: {enum: [cache, reference, redrawn]}}
  title: {type: string, default: ""}
  notes: {type: array, items: {type: string}, default: []}
  reproduces: {enum: [nothing, thesis, soft-cosine, beyond, classifier, search], default: nothing}
  seed: {type: integer, minimum: 0, maximum: 1000000000, default: 0}
  metric: {enum: [accuracy, macro_f1], title: metric, default: accuracy}
  code_folder: {type: string, default: .}
  mirror: {type: [string, "null"], default: null}
  only: {type: array, items: {type: string}, default: []}
  reference: {type: [string, "null"], default: null}
  checksums:
    type: object
    propertyNames: {choices: file}
    additionalProperties: {type: string}
    default: {}
  originals:
    type: object
    propertyNames: {choices: stand-in}
    additionalProperties: {type: string}
    default: {}
  vectors:
    type: object
    propertyNames: {$ref: name.yaml}
    additionalProperties: {type: string}
    default: {}
  datasets: {type: array, items: {$ref: dataset.yaml}, default: []}
  embeddings: {type: array, items: {$ref: embedding.yaml}, default: []}
  training_runs: {type: integer, minimum: 1, maximum: 100}
  linear: {type: array, items: {$ref: linear.yaml}, default: []}
  knn: {type: array, items: {$ref: knn.yaml}, default: []}
  contest: {type: array, items: {$ref: contest.yaml}, default: []}
  comparison: {type: array, items: {$ref: comparison.yaml}, default: []}
  collections: {type: array, items: {$ref: collection.yaml}, default: []}
  search: {type: array, items: {$ref: search.yaml}, default: []}
  wmd_cap: {type: number, minimum: 0, default: 400}
