study: soft-cosine

embeddings:
  - {name: full, corpus: WIKIPEDIA, bits: 32, dimensions: 200}
  - {name: quant, corpus: WIKIPEDIA, bits: 1, dimensions: 1000}
  - {name: full-1000, corpus: WIKIPEDIA, bits: 32, dimensions: 1000}
  - {name: quant-200, corpus: WIKIPEDIA, bits: 1, dimensions: 200}

knn:
  - {name: paper}
