# The slides' three remarks on retrieval, our question, and our goals for the default method.
# The rules were written before any test query was scored. docs/verdicts.md explains the keys.
- id: R1
  kind: remark
  source: slide “Text classification as proxy for information retrieval”, cited from other work
  text: LSA does not help retrieval.
  quantity: nDCG@10 of LSA minus that of the tf-idf cosine, as the mean over three collections
  rule: >-
    Intervals below 0.5 on every collection support it, and gains on every one contradict it. The
    remark's other half, on classification, is the thesis study's subject.
  evidence: ndcg_10
  <<: &abstracts
    experiment: test
    metric: ndcg_10
    tasks: [SCIFACT, NFCORPUS, MED]
    digits: 1
    plotted: true
  of: lsa_stems
  over: tfidf
  for_every: task
  at_most: 0.5
  fails_if: {for_every: task, at_least: 0}
  shown: {}

- id: R2
  kind: remark
  source: slide “Text classification as proxy for information retrieval”, of SimBow
  text: Soft cosine ranked SemEval-2017's questions best.
  quantity: MAP of one soft cosine minus that of the search engine's order; the published figure is SimBow's
  published: 5.37
  rule: >-
    Leads with intervals above 0 over the search engine, and over each of our methods of that time
    without a soft cosine, support it. Nothing here can contradict it: SimBow did win, with several
    soft cosines, supervision, vectors from the forum, and the questions' subjects, which our copy
    lacks. gensim's single soft cosine has a published lead of 4.0.
  evidence: [question_map, beside_published]
  <<: &questions {<<: *abstracts, metric: map, of: scm_stems, can_fail: false}
  tasks: SEMEVAL-2017
  over: [search engine, tfidf, bm25_stems, bm25_rm3, lsa_stems, wmd_stems, mean_vector_cosine]
  shown: {over: search engine}

- id: R3
  kind: remark
  source: "slide “Orthogonalization: Introduction”, cited from Novotný (2018)"
  text: A sparse matrix of word similarities improves question answering.
  quantity: >-
    MAP of the orthogonalized soft cosine minus that of the dense one, each with a tuned exponent, on
    SemEval's two test sets
  rule: >-
    An interval above 0 supports it. Nothing here can contradict it, as our word vectors are not
    trained on the forum.
  evidence: question_map
  <<: *questions
  tasks: [SEMEVAL-2016, SEMEVAL-2017]
  over: scm_stems_dense
  also:
    By year: {for_every: task}
    Its lead over the plain cosine: {over: tfidf}

- id: R4
  kind: ours
  text: Does the order of methods in kNN classification predict their order in search?
  quantity: Rank correlation between the methods' mean accuracy and their mean nDCG@10
  unit: Kendall's tau
  rule: >-
    Yes if its interval is above 0, and no if it is below. The interval treats the methods as a
    sample, though several are relatives.
  evidence: two_orders
  test: termwise.studies.search_benchmark.orders:orders_agree
  reads: [{experiment: test, task: [SCIFACT, NFCORPUS, MED]}, {experiment: knn}]

- id: R5
  source: termwise's own goal
  text: Soft BM25 is at least 2 points above BM25.
  quantity: Lead in nDCG@10, as the mean over three collections
  rule: An interval above 2 supports it, and one below contradicts it.
  evidence: [ndcg_10, search_gaps]
  <<: *abstracts
  of: soft_bm25
  over: bm25_stems
  at_least: 2

- id: R6
  source: termwise's own goal
  text: Soft BM25 is below BM25 on none of the collections.
  quantity: Least lead in nDCG@10
  rule: Intervals above 0 on all three support it, and any one below contradicts it.
  evidence: search_gaps
  <<: *abstracts
  plotted: false
  of: soft_bm25
  over: bm25_stems
  for_every: task
