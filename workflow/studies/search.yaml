# Soft cosine in search, and termwise's own method against BM25: docs/search-study.md.
study: search
title: Soft cosine on the job that it was made for
reproduces: search

vectors:
  minilm: minilm

notes:
  - >-
    Soft BM25 was developed on Cranfield, SciFact's training queries, NFCorpus's development queries
    and SemEval's training and development sets, of which the study leaves out the first training file.
    So the documents of SciFact and NFCorpus were seen,
    but not their test queries; nothing of MED or of SemEval's test sets was. Its development tried
    about 150 variants. Each peer picks one of at most eight settings, for all collections.
  - >-
    All methods but MiniLM read the same English stems, without function words, from the title and
    the text joined. Word vectors are all-MiniLM-L6-v2's, one word at a time. MiniLM itself stops
    after 256 word pieces.
  - >-
    Rankings go 1,000 deep. On SemEval, all related questions of a set are indexed together, and each
    new question ranks its own ten. A query with nothing relevant counts as 0. trec_eval breaks ties by
    id, which moved MAP by at most 0.15 on the development questions.
  - MED has only 30 queries, and counts as much in a mean as the others.
  - Cranfield's grades 1 to 4 give gains of 4 to 1, and its grade -1 counts as not relevant.

search:
  - &test
    name: test
    tasks: [SCIFACT, NFCORPUS, MED, SEMEVAL-2016, SEMEVAL-2017]
    methods: [soft_bm25, soft_bm25_no_feedback, bm25_stems, bm25_rm3, tfidf, scm_stems,
              scm_stems_dense, wmd_stems, lsa_stems, mean_vector_cosine, minilm_cosine]
    tune_on: &development [CRANFIELD, SCIFACT-train, NFCORPUS-dev, SEMEVAL-dev]
    vectors: minilm
  - <<: *test
    name: development
    development: true
    tasks: *development
    methods: [soft_bm25, soft_bm25_no_feedback, bm25_stems, bm25_rm3, tfidf, scm_stems, lsa_stems,
              minilm_cosine]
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
    methods: [soft_bm25, bm25_stems, bm25_rm3, tfidf, scm_stems, scm_stems_dense, wmd_stems,
              lsa_stems, mean_vector_cosine, minilm_cosine]
    vectors: minilm
