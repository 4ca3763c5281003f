# One experiment with nearest neighbours. docs/soft-cosine-study.md explains the keys.
type: object
additionalProperties: false
required: [tasks]
properties:
  name: {$ref: name.yaml, default: knn}
  slice: {$ref: name.yaml}
  protocol: {enum: [fair, original], title: protocol, default: fair}
  tasks: {type: array, minItems: 1, uniqueItems: true, items: {type: string, choices: dataset}}
  methods: {$ref: methods.yaml, uniqueItems: true, default: [bow, identity, bm25]}
  split: {enum: [stratified, paper], title: kind of split, default: stratified}
  splits: {type: integer, minimum: 1, default: 3}
  deduplicate: {type: boolean, default: false}
  vocabulary: {enum: [train, WIKIPEDIA], title: vocabulary, default: train}
  embedding: {type: string, choices: embedding}
  quantized: {type: string, choices: embedding}
  retrained: {type: array, uniqueItems: true, items: {type: string}}

  # Grids. Of equally good values, the earliest wins.
  k: {$ref: counts.yaml, default: [1, 3, 5, 7, 9, 11, 13, 15, 17, 19]}
  k1: {$ref: positive_numbers.yaml, default: [1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2]}
  limit: {$ref: counts.yaml, default: [100]}
  idf: {type: array, minItems: 1, items: {type: boolean}, default: [true]}
  symmetric: {type: array, minItems: 1, items: {type: boolean}, default: [true]}
  dominant: {type: array, minItems: 1, items: {type: boolean}, default: [true, false]}
  overflow:
    type: array
    minItems: 1
    items: {enum: [paper, gensim], title: overflow rule}
    default: [paper]
  threshold:
    type: array
    minItems: 1
    items: {type: number, minimum: -1, exclusiveMaximum: 1}
    default: [-1]
  exponent: {$ref: counts.yaml, default: [2, 4]}

  wmd_blocks: {type: integer, minimum: 1, default: 1}
  analyses:
    type: array
    items:
      title: analysis
      enum: [all_pairs, document_maps, words, cholesky, scaling, word_maps]
    default: []
  map_documents: {type: integer, minimum: 10, maximum: 5000, default: 500}
  common_words: {type: integer, minimum: 64, maximum: 20000, default: 8000}
