# What `tagloom init` changes in the checkout's params.yaml, by what the project starts from.

# The sample is small and quick, and runs both papers' chains.
sample:
  corpus:
    split: {folds: 0}
  run: [fine-tuned, baseline, cycle, randpad]
  encoder:
    by_language:
      en: sentence-transformers/all-MiniLM-L6-v2
      ja: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  train: {projection: 128, hidden: 128, batch_size: 16, learning_rate: 0.003, min_updates: 200}
  crf: {learner: ap}
  ensemble: {enabled: false}
  fast: {max_words: 15000, passes: 4}

own_corpus:
  run: [fine-tuned]

glossary:
  variants:
    fine-tuned:
      views: {glossary: true}

# A dev file takes the place of the folds.
with_dev:
  corpus:
    split: {folds: 0}
