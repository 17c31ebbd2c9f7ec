# Only `settings` reads params.yaml. It checks every key, then writes each part to a file of its
# own, and a stage depends on just the parts that it reads. The last entries of each `deps` are
# the stage's code, kept equal to its imports by scripts/sync_stage_deps.py.

stages:
  settings:
    cmd: python -m stages.settings
    params:
      - params.yaml:
    deps: []
    outs: [out/settings]

  read:
    foreach: ${corpus.files}
    do:
      cmd: python -m stages.read corpus ${key}
      deps: ["${item}", out/settings/corpus.json]
      outs: ["out/read/corpus-${key}"]

  read_other:
    foreach: ${other.files}
    do:
      cmd: python -m stages.read other ${key}
      deps: ["${item}", out/settings/other.json]
      outs: ["out/read/other-${key}"]

  prepare:
    cmd: python -m stages.prepare
    deps: [out/read, out/settings/corpus.json, out/settings/other.json]
    outs:
      - out/corpus/a
      - out/corpus/b
      - reports/corpus

  # The CRFsuite tagger, and the sharing chain.

  crf:
    cmd: python -m stages.crf
    deps: [out/corpus/a, out/settings/crf.json]
    outs: [out/trained/crf, out/predictions/crf]

  crf_folds:
    cmd: python -m stages.crf_folds
    deps: [out/corpus/a, out/settings/crf.json]
    outs: [out/folds/crf]

  share_cross_predict:
    cmd: python -m stages.share_cross_predict
    deps: [out/corpus/a, out/corpus/b, out/trained/crf, out/settings/crf.json, out/settings/sharing-inputs.json]
    outs: [out/sharing/cross-predict]

  share_candidates:
    cmd: python -m stages.share_candidates
    deps: [out/sharing/cross-predict]
    outs: [out/sharing/candidates]

  share_agreement:
    cmd: python -m stages.share_agreement
    deps: [out/sharing/cross-predict, out/sharing/candidates, out/settings/crf.json, out/settings/sharing.json]
    outs: [out/sharing/agreement]

  share_correction:
    cmd: python -m stages.share_correction
    deps: [out/sharing/cross-predict, out/sharing/agreement, out/settings/crf.json, out/settings/sharing.json]
    outs: [out/sharing/correction]

  share_train:
    cmd: python -m stages.share_train
    deps: [out/sharing/cross-predict, out/sharing/agreement, out/sharing/correction, out/settings/crf.json, out/settings/sharing.json]
    outs: [out/sharing/train]

  share_evaluate:
    cmd: python -m stages.share_evaluate
    deps: [out/corpus/a, out/corpus/b, out/sharing/cross-predict, out/sharing/candidates, out/sharing/agreement, out/sharing/correction, out/sharing/train, out/settings/evaluation.json]
    outs: [out/sharing/evaluate, reports/sharing]

  # The neural chain.

  augment:
    matrix: {variant: "${run}"}
    cmd: python -m stages.augment ${item.variant}
    deps: [out/corpus/a, out/sharing/correction, "out/settings/variants/${item.variant}/views.json"]
    outs: ["out/views/${item.variant}", "out/passages/${item.variant}.json"]

  extract:
    matrix: {variant: "${run}"}
    cmd: python -m stages.extract ${item.variant}
    deps: ["out/passages/${item.variant}.json", "out/settings/variants/${item.variant}/encoder.json"]
    outs: ["out/vectors/${item.variant}"]

  train:
    matrix: {variant: "${run}", seed: "${seeds}"}
    cmd: python -m stages.train ${item.variant} ${item.seed}
    deps: ["out/views/${item.variant}", "out/vectors/${item.variant}", "out/settings/variants/${item.variant}/train.json"]
    outs: ["out/trained/${item.variant}/${item.seed}"]

  predict:
    matrix: {variant: "${run}"}
    cmd: python -m stages.predict ${item.variant}
    deps: ["out/views/${item.variant}", "out/vectors/${item.variant}", "out/trained/${item.variant}", out/settings/seeds.json]
    outs: ["out/ballots/${item.variant}"]

  vote:
    matrix: {variant: "${run}"}
    cmd: python -m stages.vote ${item.variant}
    deps: [out/corpus/a, "out/views/${item.variant}", "out/ballots/${item.variant}", "out/settings/variants/${item.variant}/vote.json"]
    outs: ["out/predictions/${item.variant}"]

  cross_validate:
    matrix: {variant: "${run}"}
    cmd: python -m stages.cross_validate ${item.variant}
    deps: [out/corpus/a, "out/views/${item.variant}", "out/vectors/${item.variant}", "out/settings/variants/${item.variant}/folds.json"]
    outs: ["out/folds/${item.variant}"]

  evaluate:
    matrix: {variant: "${run}"}
    cmd: python -m stages.evaluate ${item.variant}
    deps: [out/corpus/a, "out/predictions/${item.variant}", "out/folds/${item.variant}", out/settings/evaluation.json]
    outs: ["out/scores/${item.variant}.json"]

  # Results of both chains.

  evaluate_crf:
    cmd: python -m stages.evaluate crf
    deps: [out/corpus/a, out/predictions/crf, out/folds/crf, out/settings/evaluation.json]
    outs: [out/scores/crf.json]

  summary:
    cmd: python -m stages.summary
    deps: [out/scores, out/sharing/evaluate, out/settings/plan.json, out/settings/evaluation.json]
    metrics:
      - reports/summary.json: {cache: false}

  export:
    cmd: python -m stages.export
    deps: [reports/summary.json, out/corpus/a, out/trained, out/predictions, out/sharing/train, out/scores, out/settings]
    outs: [out/model, out/model-crf]

  review:
    cmd: python -m stages.review
    deps: [reports/summary.json, out/corpus/a, out/predictions, out/folds, out/sharing/cross-predict, out/sharing/correction, out/settings/review.json]
    outs: [reports/review]

  report:
    cmd: python -m stages.report
    deps: [reports/summary.json, reports/corpus, reports/sharing, reports/review, out/corpus/a, out/trained, out/predictions, out/sharing/train, out/scores, out/model, out/model-crf, out/settings/report.json, out/settings/evaluation.json]
    outs:
      - reports/index.html
      - reports/plots: {cache: false}
