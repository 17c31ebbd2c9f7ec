# What `tagloom init` changes in the sample's params.yaml for a user's own corpus.
run: [baseline, context]
seeds: [1, 2, 3]
encoder:
  by_language: {en: google-bert/bert-base-cased}
train:
  projection: 256
  hidden: 256
  batch_size: 32
  learning_rate: 0.001
  min_updates: 300
