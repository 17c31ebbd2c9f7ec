# The augmentation paper's ten cells, with its encoders, network and schedule.
# To use it, put these keys in params.yaml in place of those there.
#
# Rough cost for all of CoNLL-2003, by counting operations: 230 GB of vectors, and months of
# training on 2 cores. Use a GPU, or a slice (`corpus.max_sentences`) and `recipe: laptop`.
run:
  - baseline
  - cycle_x1
  - cycle_x5
  - cycle_x10
  - randpad1_x1
  - randpad1_x5
  - randpad1_x10
  - randpad2_x1
  - randpad2_x5
  - randpad2_x10
seeds: [1, 2, 3]

encoder:
  by_language: {en: google-bert/bert-base-uncased, ja: cl-tohoku/bert-base-japanese-v2}

train:
  recipe: paper

variants:
  baseline: {}
  cycle_x1: {views: {method: cycle, n_aug: 1}}
  cycle_x5: {views: {method: cycle, n_aug: 5}}
  cycle_x10: {views: {method: cycle, n_aug: 10}}
  randpad1_x1: {views: {method: randpad, n_pad: 1, n_aug: 1}}
  randpad1_x5: {views: {method: randpad, n_pad: 1, n_aug: 5}}
  randpad1_x10: {views: {method: randpad, n_pad: 1, n_aug: 10}}
  randpad2_x1: {views: {method: randpad, n_pad: 2, n_aug: 1}}
  randpad2_x5: {views: {method: randpad, n_pad: 2, n_aug: 5}}
  randpad2_x10: {views: {method: randpad, n_pad: 2, n_aug: 10}}
