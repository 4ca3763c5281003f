# The tables and figures that `reproduces: soft-cosine` adds. docs/extending.md explains the keys.
replaces: [knn]
opening: termwise.studies.soft_cosine.opening:OPENING
sections:
  - title: The slides' tables and figures, and the controls
    introduction: Published figures are from the slides and their authors' stored results.
    headline: paper_test_error
    tables:
      paper_main_question:
        draw: termwise.studies.soft_cosine.control_tables:main_question
        reads: &against_identity
          - {experiment: [paper, repeated], method: [identity, scm_quant_ortho]}
        whole: true
      paper_test_error:
        draw: termwise.studies.soft_cosine.tables:test_error
        reads: &errors [&error {experiment: paper, job: [knn, wmd], training_run: 0}]
      paper_relative_error:
        draw: termwise.studies.soft_cosine.tables:relative_error
        reads: *errors
        whole: true
      paper_significance:
        draw: termwise.studies.soft_cosine.tables:significance
        reads: *errors
      paper_against_wmd:
        draw: termwise.studies.soft_cosine.control_tables:against_wmd
        reads:
          - experiment: [paper, equal-budget]
            method: [wmd_counts, wmd_quant, wmd_tfidf, scm_quant_ortho]
            training_run: 0
      paper_bits:
        draw: termwise.studies.soft_cosine.control_tables:bits
        reads: [{experiment: [dimensions-200, dimensions-1000], training_run: 0}]
      paper_speed:
        draw: termwise.studies.soft_cosine.tables:speed
        reads: &speeds [*error, {experiment: paper, job: [all_pairs, term_neighbors], training_run: 0}]
      paper_best_parameters:
        draw: termwise.studies.soft_cosine.tables:best_parameters
        reads:
          - {experiment: paper, method: [scm_ortho, scm_quant_ortho], training_run: 0}
          - {experiment: paper, job: term_neighbors, training_run: 0}
      paper_parameter_counts:
        draw: termwise.studies.soft_cosine.tables:parameter_counts
        reads: *errors
      paper_factors:
        draw: termwise.studies.soft_cosine.control_tables:factors
        reads: [{experiment: [paper, repeated], method: scm_quant_ortho, training_run: 0}]
      paper_purity:
        draw: termwise.studies.soft_cosine.control_tables:purity
        reads:
          - {experiment: paper, method: [scm_dense, scm_quant_ortho, identity], training_run: 0}
          - &maps {experiment: paper, job: document_maps}
      paper_analogies:
        draw: termwise.studies.soft_cosine.word_tables:analogies
        reads: [{job: [word_statistics, cholesky], training_run: 0}]
      paper_word_similarity:
        draw: termwise.studies.soft_cosine.word_tables:word_similarity
        reads: [{job: [word_statistics, cholesky], training_run: 0}]
      paper_cosines:
        draw: termwise.studies.soft_cosine.word_tables:cosines
        reads: &words [{job: word_statistics, training_run: 0}]
      paper_antonyms:
        draw: termwise.studies.soft_cosine.word_tables:antonyms
        reads: *words
      paper_cholesky:
        draw: termwise.studies.soft_cosine.word_tables:cholesky
        reads: [{job: cholesky}]
      paper_dataset_sizes:
        draw: termwise.studies.soft_cosine.tables:dataset_sizes
        reads: [{job: splits}]
    figures:
      published:
        draw: termwise.studies.soft_cosine.figures:against_published
        reads: *errors
      paper_gain_over_identity:
        draw: termwise.studies.soft_cosine.figures:gain_over_identity
        reads: *against_identity
        whole: true
      paper_test_errors:
        draw: termwise.studies.soft_cosine.figures:test_error
        reads: *errors
      paper_relative_errors:
        draw: termwise.studies.soft_cosine.figures:relative_error
        reads: *errors
        whole: true
      paper_speeds:
        draw: termwise.studies.soft_cosine.figures:speed
        reads: *speeds
      paper_scaling:
        draw: termwise.studies.soft_cosine.figures:scaling
        reads: [{job: scaling}]
      paper_documents_2d:
        draw: termwise.studies.soft_cosine.document_figures:document_maps
        arguments: {dimensions: 2}
        reads: &documents [*maps, {experiment: paper, method: scm_quant_ortho, training_run: 0}]
      paper_documents_3d:
        draw: termwise.studies.soft_cosine.document_figures:document_maps
        arguments: {dimensions: 3}
        reads: *documents
      paper_word_maps:
        draw: termwise.studies.soft_cosine.word_figures:word_maps
        reads: [{job: word_maps}]
      paper_word_matrices:
        draw: termwise.studies.soft_cosine.word_figures:word_matrices
        reads: [{job: word_maps}]
      paper_cosine_histogram:
        draw: termwise.studies.soft_cosine.word_figures:cosine_histogram
        reads: *words

  - title: Confusion matrices
    figures: termwise.studies.soft_cosine.document_figures:confusions

  - title: Every nearest neighbour experiment
    tables: termwise.reporting.neighbors.outline:knn_tables
