# What `tagloom init` changes in the checkout's params.yaml, by what the project starts from.

# The sample is small and quick, and runs both papers' chains.
sample:
  corpus:
    split: {folds: 0}
  run: [baseline, cycle, randpad, tuned]
  encoder:
    by_language: {en: sentence-transformers/all-MiniLM-L6-v2}
  train: {projection: 128, hidden: 128, batch_size: 16, learning_rate: 0.003, min_updates: 200}
  crf: {learner: ap}
  ensemble: {enabled: false}
  fast: {max_words: 15000, passes: 4}

own_corpus:
  run: [baseline, aided, tuned]

# The variant named glossary differs from the baseline in nothing else.
glossary:
  run: [baseline, glossary, aided, tuned]
  variants:
    glossary:
      views: {glossary: true}
    aided:
      views: {glossary: true}
    tuned:
      views: {glossary: true}

# With a dev file or a second corpus there is one round, so seeds show the luck of training.
one_round:
  corpus:
    split: {folds: 0}
  seeds: [1, 2, 3]
