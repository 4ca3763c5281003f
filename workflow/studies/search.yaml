# Soft cosine in search, and termwise's own method against BM25 and MiniLM: docs/search-study.md.
study: search
title: Soft cosine on the job that it was made for
reproduces: search

vectors:
  minilm: minilm

notes:
  - >-
    Soft BM25 was frozen before it was scored on the eight fresh collections. An earlier version was
    run once on NPL, NQ-UTD, WikiQA and COVID-QA, which chose nothing. Its development tried about
    250 variants, on MED and the development collections, and on the documents of SciFact and
    NFCorpus without their test queries. Each peer picks one of at most 36 settings, for all collections.
  - >-
    All methods but MiniLM read the stems of the title and the text joined, without function words.
    Soft BM25 also reads other spellings of a word. Word vectors are all-MiniLM-L6-v2's, one word at
    a time. Its 8-bit version reads the same passages for soft BM25, MiniLM and the hybrid. Passages
    that are in the user's cache are not encoded again, and then cost no time here.
  - >-
    Rankings go 1,000 deep. On SemEval, all related questions of a set are indexed together, and each
    new question ranks its own ten. A query with nothing relevant counts as 0. trec_eval breaks ties by
    id, which moved MAP by at most 0.15 on the development questions.
  - >-
    Each collection counts alike in a mean, although MED has only 30 queries. Questions that were
    written from one document count as one in an interval.
  - >-
    Gains are 4 to 1 for Cranfield's grades 1 to 4, the sum of four judges' marks for Cystic
    Fibrosis, and the grade minus 1 for ACORD. ACORD and WikiQA search all their texts, not only
    those that were judged for the query, so their scores do not compare with published ones.

# What `make verify` runs again. It needs no encoder.
sample: [{experiment: languages, task: [XQUAD-en, XQUAD-zh]}, {task: MED, method: [bm25_stems, tfidf]}]

search:
  - &test
    name: test
    tasks: [NPL, TIME, CYSTIC-FIBROSIS, ACORD, NQ-UTD, WIKIQA, COVID-QA, PROOFWIKI,
            SCIFACT, NFCORPUS, MED, SEMEVAL-2016, SEMEVAL-2017]
    methods: [soft_bm25_encoder, soft_bm25, bm25_stems, bm25_rm3, tfidf, scm_stems, lsa_stems,
              mean_vector_cosine, minilm_cosine, bm25_minilm]
    tune_on: [CRANFIELD, CACM, NFCORPUS-dev, SEMEVAL-dev, CHECKTHAT-dev]
    vectors: minilm
  # These two are slow, so they run only where a remark needs them.
  - <<: *test
    tasks: [SEMEVAL-2016, SEMEVAL-2017]
    methods: [scm_stems_dense, wmd_stems]
  - <<: *test
    tasks: [NQ-UTD, WIKIQA]
    methods: [scm_stems_dense]
  - <<: *test
    name: development
    development: true
    tasks: [CRANFIELD, CACM, CHECKTHAT-dev]
    methods: [soft_bm25_encoder, soft_bm25, bm25_stems, minilm_cosine, bm25_minilm]
  # Without vectors, this is BM25 with the default's reading of words.
  - name: languages
    tasks: [XQUAD-ar, XQUAD-de, XQUAD-el, XQUAD-en, XQUAD-es, XQUAD-hi, XQUAD-ro, XQUAD-ru, XQUAD-th,
            XQUAD-tr, XQUAD-vi, XQUAD-zh]
    methods: [soft_bm25]
  - <<: *test
    name: pairs
    tasks: [STSB]
    # BM25's scores do not compare across queries.
    methods: [tfidf, scm_stems, scm_stems_dense, wmd_stems, lsa_stems, mean_vector_cosine,
              minilm_cosine]
    paraphrases: [MSRP]

# The same retrievers, as votes among the nearest training texts.
comparison:
  - name: knn
    tasks: [BBCSPORT, TWITTER, TREC]
    splits: 3
    methods: [soft_bm25_encoder, soft_bm25, bm25_stems, bm25_rm3, tfidf, scm_stems, lsa_stems,
              mean_vector_cosine, minilm_cosine, bm25_minilm]
    vectors: minilm
