# What `tagloom init` changes in the sample's params.yaml for a user's own corpus.
run: [baseline, aided, tuned]
seeds: [1, 2, 3]
folds: 0
encoder:
  by_language: {en: [FacebookAI/roberta-base, google-bert/bert-base-uncased]}
train:
  projection: 256
  hidden: 256
  batch_size: 32
  learning_rate: 0.001
  min_updates: 300
crf: {learner: lbfgs, l1: 0, l2: 0.01}
variants:
  aided:
    train: {spelling: true, balance: true}
ensemble: {enabled: true}
fast: {max_words: auto, passes: 12}
---
# And further, with --glossary. The variant of that name differs from the baseline in nothing else.
run: [baseline, glossary, aided, tuned]
variants:
  glossary:
    views: {glossary: true}
  aided:
    views: {glossary: true}
  tuned:
    views: {glossary: true}
---
# And where there is no dev file and no second corpus.
corpus:
  split: {folds: 5}
seeds: [1]
