# Word vectors that the study trains. The defaults are the soft cosine paper's.
type: object
additionalProperties: false
required: [name]
properties:
  name: {$ref: name.yaml}
  # `train` stands for each split's training part.
  corpus: {title: corpus, enum: [train, WIKIPEDIA], default: train}
  bits: {type: integer, title: number of bits, enum: [1, 32], default: 32}
  dimensions: {type: integer, minimum: 1, default: 200}
  window: {type: integer, minimum: 1, default: 10}
  negative: {type: integer, minimum: 1, default: 24}
  epochs: {type: integer, minimum: 1, default: 10}
  min_count: {type: integer, minimum: 1, default: 5}
  subsample: {type: number, minimum: 0, exclusiveMaximum: 1, default: 0.0001}
  learning_rate: {type: number, exclusiveMinimum: 0, default: 0.05}
