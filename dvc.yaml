# Only `settings` reads params.yaml. It checks every key, then writes each part to a file of its
# own, and a stage depends on just the parts that it reads. Likewise, the last entry of each
# `deps` changes when a source file that the stage imports does.

stages:
  fingerprint:
    cmd: python -m stages.fingerprint
    deps: [src/tagloom, stages]
    outs: [out/code]

  settings:
    cmd: python -m stages.settings
    params:
      - params.yaml:
    deps:
      - out/code/settings.json
    outs: [out/settings]

  read:
    foreach: ${corpus.files}
    do:
      cmd: python -m stages.read corpus ${key}
      deps:
        - "${item}"
        - out/settings/corpus.json
        - out/code/read.json
      outs: ["out/read/corpus-${key}"]

  read_other:
    foreach: ${other.files}
    do:
      cmd: python -m stages.read other ${key}
      deps:
        - "${item}"
        - out/settings/other.json
        - out/code/read.json
      outs: ["out/read/other-${key}"]

  prepare:
    cmd: python -m stages.prepare
    deps:
      - out/read
      - out/settings/corpus.json
      - out/settings/other.json
      - out/code/prepare.json
    outs:
      - out/corpus/a
      - out/corpus/b
      - reports/corpus

  # The CRFsuite tagger, and the sharing chain.

  crf:
    cmd: python -m stages.crf
    deps:
      - out/corpus/a
      - out/settings/crf.json
      - out/code/crf.json
    outs: [out/trained/crf, out/predictions/crf]

  crf_folds:
    cmd: python -m stages.crf_folds
    deps:
      - out/corpus/a
      - out/settings/crf.json
      - out/code/crf_folds.json
    outs: [out/folds/crf]

  share_cross_predict:
    cmd: python -m stages.share_cross_predict
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/trained/crf
      - out/settings/crf.json
      - out/settings/sharing-inputs.json
      - out/code/share_cross_predict.json
    outs: [out/sharing/cross-predict]

  share_candidates:
    cmd: python -m stages.share_candidates
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/code/share_candidates.json
    outs: [out/sharing/candidates]

  share_agreement:
    cmd: python -m stages.share_agreement
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/sharing/candidates
      - out/settings/crf.json
      - out/settings/sharing.json
      - out/code/share_agreement.json
    outs: [out/sharing/agreement]

  share_correction:
    cmd: python -m stages.share_correction
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/sharing/agreement
      - out/settings/crf.json
      - out/code/share_correction.json
    outs: [out/sharing/correction]

  share_train:
    cmd: python -m stages.share_train
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/sharing/agreement
      - out/sharing/correction
      - out/settings/crf.json
      - out/code/share_train.json
    outs: [out/sharing/train]

  share_evaluate:
    cmd: python -m stages.share_evaluate
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/sharing/candidates
      - out/sharing/agreement
      - out/sharing/correction
      - out/sharing/train
      - out/settings/evaluation.json
      - out/code/share_evaluate.json
    outs: [out/sharing/evaluate, reports/sharing]

  # The neural chain.

  augment:
    matrix: {variant: "${run}"}
    cmd: python -m stages.augment ${item.variant}
    deps:
      - out/corpus/a
      - out/sharing/correction
      - "out/settings/variants/${item.variant}/views.json"
      - out/code/augment.json
    outs: ["out/views/${item.variant}", "out/passages/${item.variant}.json"]

  extract:
    matrix: {variant: "${run}"}
    cmd: python -m stages.extract ${item.variant}
    deps:
      - "out/passages/${item.variant}.json"
      - "out/settings/variants/${item.variant}/encoder.json"
      - out/code/extract.json
    outs: ["out/vectors/${item.variant}"]

  train:
    matrix: {variant: "${run}", seed: "${seeds}"}
    cmd: python -m stages.train ${item.variant} ${item.seed}
    deps:
      - "out/views/${item.variant}"
      - "out/vectors/${item.variant}"
      - "out/settings/variants/${item.variant}/train.json"
      - out/code/train.json
    outs: ["out/trained/${item.variant}/${item.seed}"]

  predict:
    matrix: {variant: "${run}"}
    cmd: python -m stages.predict ${item.variant}
    deps:
      - "out/views/${item.variant}"
      - "out/vectors/${item.variant}"
      - "out/trained/${item.variant}"
      - out/settings/seeds.json
      - out/code/predict.json
    outs: ["out/ballots/${item.variant}"]

  vote:
    matrix: {variant: "${run}"}
    cmd: python -m stages.vote ${item.variant}
    deps:
      - out/corpus/a
      - "out/views/${item.variant}"
      - "out/ballots/${item.variant}"
      - "out/settings/variants/${item.variant}/vote.json"
      - out/code/vote.json
    outs: ["out/predictions/${item.variant}"]

  cross_validate:
    matrix: {variant: "${run}"}
    cmd: python -m stages.cross_validate ${item.variant}
    deps:
      - out/corpus/a
      - "out/views/${item.variant}"
      - "out/vectors/${item.variant}"
      - "out/settings/variants/${item.variant}/folds.json"
      - out/code/cross_validate.json
    outs: ["out/folds/${item.variant}"]

  evaluate:
    matrix: {variant: "${run}"}
    cmd: python -m stages.evaluate ${item.variant}
    deps:
      - out/corpus/a
      - "out/predictions/${item.variant}"
      - "out/folds/${item.variant}"
      - out/settings/evaluation.json
      - out/code/evaluate.json
    outs: ["out/scores/${item.variant}.json"]

  # Results of both chains.

  evaluate_crf:
    cmd: python -m stages.evaluate crf
    deps:
      - out/corpus/a
      - out/predictions/crf
      - out/folds/crf
      - out/settings/evaluation.json
      - out/code/evaluate.json
    outs: [out/scores/crf.json]

  summary:
    cmd: python -m stages.summary
    deps:
      - out/scores
      - out/sharing/evaluate
      - out/settings/plan.json
      - out/code/summary.json
    metrics:
      - reports/summary.json: {cache: false}

  export:
    cmd: python -m stages.export
    deps:
      - reports/summary.json
      - out/corpus/a
      - out/trained
      - out/predictions
      - out/sharing/train
      - out/scores
      - out/settings
      - out/code/export.json
    outs: [out/model, out/model-crf]

  review:
    cmd: python -m stages.review
    deps:
      - out/corpus/a
      - out/predictions
      - out/folds
      - out/sharing/cross-predict
      - out/settings/plan.json
      - out/settings/review.json
      - out/code/review.json
    outs: [reports/review]

  report:
    cmd: python -m stages.report
    deps:
      - reports/summary.json
      - reports/corpus
      - reports/sharing
      - reports/review
      - out/corpus/a
      - out/trained
      - out/predictions
      - out/scores
      - out/sharing/train
      - out/sharing/evaluate
      - out/model
      - out/model-crf
      - out/settings
      - src/tagloom/report/templates
      - src/tagloom/report/vega
      - out/code/report.json
    outs:
      - reports/index.html
      - reports/plots: {cache: false}

plots:
  - systems:
      template: reports/plots/systems.vega.json
      title: Test F by system, with 95% intervals
      x: f1
      y: {reports/plots/systems.json: system}
  - curves:
      template: reports/plots/curves.vega.json
      title: Dev F during training
      x: updates
      y: {reports/plots/curves.json: dev_f1}
  - confusions:
      template: reports/plots/confusions.vega.json
      title: The chosen model's confusions on dev
      x: predicted
      y: {reports/plots/confusions.json: labelled}
