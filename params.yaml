# Tagloom's settings. docs/settings.md lists every key.

# Your corpus. Paths are relative to this file; the content decides the format.
corpus:
  files:
    train: data/reports.jsonl
    archive: data/archive.csv  # unlabelled text
    # dev: data/dev.jsonl      # takes the place of the folds
    # test: data/test.jsonl
  language: auto               # or a code such as en, es, ja
  encoding: utf-8              # or cp932, latin-1, ...
  split:
    folds: auto                # or a number; 0 holds out a dev and a test share instead

# A second corpus with other labels, for corpus sharing. `files: {}` means none.
other:
  files:
    train: data/maintenance.jsonl
  language: auto
  encoding: utf-8

# The neural chain: each variant in `run` is trained once for each seed. `run: []` turns it off.
run: [fine-tuned, baseline, cycle, randpad]
seeds: [1]                     # a verdict covers the spread of two or more, or of folds

encoder:
  name: auto                   # a Hugging Face name or a local folder; auto picks by language
  by_language: {en: [FacebookAI/roberta-base, google-bert/bert-base-uncased]}

train:                         # for the papers' network, a BiLSTM-CRF
  recipe: laptop               # for `paper`, remove the keys below, which would override its own
  projection: 256
  hidden: 256
  batch_size: 32
  learning_rate: 0.001
  epochs: 10
  min_updates: 300             # a small corpus gets more epochs, up to this many updates

variants:
  fine-tuned:                  # the most accurate: the encoder itself learns to score whole spans
    encoder: {tune_layers: most}
    fine_tune: {}
  baseline: {}                 # the papers' network on a frozen encoder, as are those below
  cycle:
    views: {method: cycle, n_aug: 3, f: {form: linear, a: 2, b: 1}}
  randpad:
    views: {method: randpad, n_aug: 3, n_pad: 1}
  context:
    views: {method: context, n_aug: 3}
  mention:
    views: {method: mention, n_aug: 3}
  shared:                      # trains on the second corpus too
    views: {other: summed}

# The CRFsuite tagger, which is always trained.
crf:
  learner: lbfgs               # lbfgs, ap, pa or arow
  l1: 0
  l2: 0.01

sharing:
  enabled: true
  threshold: 0.4

# Combines the variants and the CRF, with weights fitted on held-out text.
ensemble:
  enabled: true

# The fast model: a small network that learns from the best system's tags on the archive.
fast:
  enabled: true
  max_words: auto              # that the teacher tags; auto chooses by its size
  passes: 12                   # of the student

evaluation:
  match: exact                 # exact, head or overlap

review:
  include_test: false

report:
  include_text: true           # false leaves all corpus text out of reports/index.html
