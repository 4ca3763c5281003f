# The tables that `reproduces: search` adds. docs/extending.md explains the keys.
replaces: [search, comparison, differences]
opening: termwise.studies.search_benchmark.opening:OPENING
sections:
  - title: Searching collections
    introduction: >-
      nDCG@10 is 100 if the ten best documents come first, and counts higher ranks for more. MAP is
      the precision at each relevant document's rank, averaged. Recall at 100 is the share of the
      relevant documents among the first 100. All are trec_eval's, as means over the queries.
    headline: ndcg_10
    tables:
      ndcg_10: &ndcg_10
        draw: termwise.reporting.search:scores
        arguments: {measure: ndcg_10, tasks: &fresh [NPL, TIME, CYSTIC-FIBROSIS, ACORD, NQ-UTD, WIKIQA, COVID-QA, PROOFWIKI]}
        reads: [{task: *fresh}]
      map: {<<: *ndcg_10, arguments: {measure: map, tasks: *fresh}}
      recall_100: {<<: *ndcg_10, arguments: {measure: recall_100, tasks: *fresh}}
      search_gaps: {<<: *ndcg_10, draw: "termwise.reporting.search:gaps"}
      abstracts:
        draw: termwise.reporting.search:scores
        arguments:
          measure: ndcg_10
          tasks: &abstracts [SCIFACT, NFCORPUS, MED]
          "on": " on collections that development saw"
        reads: [{task: *abstracts}]

  - title: Reranking questions
    headline: question_map
    tables:
      question_map: &question_map
        draw: termwise.reporting.search:scores
        arguments: {measure: map, tasks: &questions [SEMEVAL-2016, SEMEVAL-2017], "on": " on SemEval"}
        reads: [{task: *questions}]
      question_gaps: {<<: *question_map, draw: "termwise.reporting.search:gaps"}

  - title: Classification as a proxy
    headline: two_orders
    tables:
      two_orders:
        draw: termwise.studies.search_benchmark.tables:two_orders
        reads: [{task: *fresh}, {task: *abstracts}, {job: comparison}]

  - title: Pairs
    tables:
      graded_pairs:
        draw: termwise.reporting.search:graded_pairs
        reads: [{task: STSB}]
      paraphrases:
        draw: termwise.reporting.search:paraphrases
        reads: [{job: paraphrases}]

  - title: Checks and settings
    tables:
      beside_published:
        draw: termwise.studies.search_benchmark.tables:beside_published
        reads:
          - experiment: [test, development, languages, pairs]
            method: [soft_bm25_encoder, soft_bm25, bm25_stems, tfidf, scm_stems, minilm_cosine]
          - {job: paraphrases}
      development:
        draw: termwise.reporting.search:scores
        arguments:
          measure: ndcg_10
          tasks: &development [CRANFIELD, CACM, CHECKTHAT-dev]
          "on": " on development queries"
        reads: [{task: *development}]
      search_settings:
        draw: termwise.reporting.search:settings
        reads: [{job: search}]
      collections:
        draw: termwise.reporting.search:collections
        reads: [{job: search}]
