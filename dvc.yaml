# Only `settings` reads params.yaml. It checks every key, then writes each part to a file of its
# own, and a stage depends on just the parts that it reads. Likewise, the last entry of each
# `deps` changes when code or a library that the stage imports does. out/made records the
# versions behind each result. `tagloom run` shows a line for each phase, and in it the `desc` of
# the stage at work. A phase runs from the stage that names it up to the next one that names one.
# A stage whose switch is off loads no code, and only says why in its output.
# DVC deletes a stage's outputs before it runs, so each saved model has `persist`: the old one
# then stays until the new one is whole.

stages:
  fingerprint:
    cmd: python -m stages fingerprint
    deps: [src/tagloom, stages]
    outs: [out/code]

  settings:
    cmd: python -m stages settings
    deps:
      - out/code/settings.json
    outs:
      - out/settings
      - out/taggers/variants/listed.json
      - out/made/settings.json
    params:
      - params.yaml:

  read:
    foreach: ${corpus.files}
    do:
      desc: "Read the ${key} file"
      meta: {phase: Read and check the text}
      cmd: python -m stages read corpus ${key}
      deps:
        - "${item}"
        - out/settings/corpus.json
        - out/code/read.json
      outs: ["out/read/corpus-${key}", "out/made/read.corpus.${key}.json"]

  read_other:
    foreach: ${other.files}
    do:
      desc: "Read the other corpus's ${key} file"
      cmd: python -m stages read other ${key}
      deps:
        - "${item}"
        - out/settings/other.json
        - out/code/read.json
      outs: ["out/read/other-${key}", "out/made/read.other.${key}.json"]

  prepare:
    desc: Split and check the text
    cmd: python -m stages prepare
    deps:
      - out/read
      - out/settings/corpus.json
      - out/settings/other.json
      - out/code/locale.json
      - out/code/prepare.json
    outs:
      - out/corpus/a
      - out/corpus/b
      - out/corpus/unlabelled.jsonl
      - reports/corpus
      - out/made/prepare.json

  # The CRFsuite tagger and the sharing chain come first, so that a model is soon ready.

  crf:
    desc: Train the CRF
    meta: {phase: Train a quick first model}
    cmd: python -m stages crf
    deps:
      - out/corpus/a
      - out/settings/crf.json
      - out/code/crf.json
    outs: [out/taggers/crf/alone, out/made/crf.json]

  details:
    desc: Learn relations and attributes
    cmd: python -m stages details
    deps:
      - out/corpus/a
      - out/code/details.json
    outs: [out/details, out/made/details.json]

  crf_glossary:
    desc: Train the CRF with the glossary
    cmd: python -m stages crf_glossary
    deps:
      - out/corpus/a
      - out/settings/crf.json
      - out/settings/switches/glossary.json
      - out/code/crf_glossary.json
    outs: [out/taggers/crf/glossary, out/made/crf_glossary.json]

  share_cross_predict:
    desc: "Share: tag each corpus by the other"
    cmd: python -m stages share_cross_predict
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/settings/crf.json
      - out/settings/switches/sharing.json
      - out/code/share_cross_predict.json
    outs: [out/sharing/cross-predict, out/made/share_cross_predict.json]

  share_candidates:
    desc: "Share: pair the labels"
    cmd: python -m stages share_candidates
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/settings/switches/sharing.json
      - out/code/share_candidates.json
    outs: [out/sharing/candidates, out/made/share_candidates.json]

  share_agreement:
    desc: "Share: adopt joint labels"
    cmd: python -m stages share_agreement
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/sharing/candidates
      - out/settings/crf.json
      - out/settings/sharing.json
      - out/settings/switches/sharing.json
      - out/code/share_agreement.json
    outs: [out/sharing/agreement, out/made/share_agreement.json]

  share_correction:
    desc: "Share: correct joint labels"
    cmd: python -m stages share_correction
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/sharing/agreement
      - out/settings/crf.json
      - out/settings/switches/sharing.json
      - out/code/share_correction.json
    outs: [out/sharing/correction, out/made/share_correction.json]

  share_train:
    desc: "Share: train on both corpora"
    cmd: python -m stages share_train
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/sharing/agreement
      - out/sharing/correction
      - out/settings/crf.json
      - out/settings/sharing.json
      - out/settings/switches/sharing.json
      - out/code/share_train.json
    outs: [out/taggers/crf/sharing, out/made/share_train.json]

  export_crf:
    desc: Save the best CRF
    cmd: python -m stages export_crf
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/taggers/crf
      - out/details
      - out/settings/cues.json
      - out/settings/evaluation.json
      - out/code/locale.json
      - out/code/export_crf.json
    outs:
      - out/model-crf: {persist: true}
      - out/made/export_crf.json

  share_evaluate:
    desc: "Share: tabulate joint labels"
    cmd: python -m stages share_evaluate
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/sharing/candidates
      - out/sharing/agreement
      - out/sharing/correction
      - out/settings/switches/sharing.json
      - out/code/share_evaluate.json
    outs: [reports/sharing, out/made/share_evaluate.json]

  # The neural chain.

  probe:
    desc: Choose the encoder
    meta: {phase: Train the neural models}
    cmd: python -m stages probe
    deps:
      - out/corpus/a
      - out/settings/probe.json
      - out/settings/switches/variants.json
      - out/code/probe.json
    outs: [out/probe, out/made/probe.json]

  augment:
    matrix: {variant: "${run}"}
    desc: "Prepare text for ${item.variant}"
    cmd: python -m stages augment ${item.variant}
    deps:
      - out/corpus/a
      - out/sharing/correction
      - "out/settings/variants/${item.variant}/views.json"
      - "out/settings/variants/${item.variant}/fine_tune.json"
      - out/code/augment.json
    outs:
      - "out/views/${item.variant}"
      - "out/passages/${item.variant}.json"
      - "out/made/augment.${item.variant}.json"

  extract:
    matrix: {variant: "${run}"}
    desc: "Encode text for ${item.variant}"
    cmd: python -m stages extract ${item.variant}
    deps:
      - "out/passages/${item.variant}.json"
      - "out/probe/encoders/${item.variant}.json"
      - out/code/extract.json
    outs: ["out/vectors/${item.variant}", "out/made/extract.${item.variant}.json"]

  train:
    matrix: {variant: "${run}", seed: "${seeds}"}
    desc: "Train ${item.variant}, seed ${item.seed}"
    cmd: python -m stages train ${item.variant} ${item.seed}
    deps:
      - "out/views/${item.variant}"
      - "out/vectors/${item.variant}"
      - "out/settings/variants/${item.variant}/train.json"
      - "out/settings/variants/${item.variant}/fine_tune.json"
      - out/code/train.json
    outs:
      - "out/trained/${item.variant}/${item.seed}"
      - "out/made/train.${item.variant}.${item.seed}.json"

  predict:
    matrix: {variant: "${run}"}
    desc: "Tag the held-out text with ${item.variant}"
    cmd: python -m stages predict ${item.variant}
    deps:
      - "out/views/${item.variant}"
      - "out/vectors/${item.variant}"
      - "out/trained/${item.variant}"
      - out/settings/seeds.json
      - "out/settings/variants/${item.variant}/fine_tune.json"
      - out/code/predict.json
    outs: ["out/ballots/${item.variant}", "out/made/predict.${item.variant}.json"]

  vote:
    matrix: {variant: "${run}"}
    cmd: python -m stages vote ${item.variant}
    deps:
      - out/corpus/a
      - "out/views/${item.variant}"
      - "out/trained/${item.variant}"
      - "out/ballots/${item.variant}"
      - "out/settings/variants/${item.variant}/views.json"
      - "out/settings/variants/${item.variant}/encoder.json"
      - "out/settings/variants/${item.variant}/train.json"
      - "out/settings/variants/${item.variant}/vote.json"
      - out/settings/seeds.json
      - "out/settings/variants/${item.variant}/fine_tune.json"
      - out/code/vote.json
    outs:
      - "out/taggers/variants/${item.variant}"
      - "out/made/vote.${item.variant}.json"

  # These work on any system.

  ensemble:
    desc: Combine the taggers
    cmd: python -m stages ensemble
    deps:
      - out/corpus/a
      - out/taggers
      - out/settings/evaluation.json
      - out/settings/switches/ensemble.json
      - out/code/ensemble.json
    outs: [out/ensemble, out/made/ensemble.json]

  teacher:
    desc: Choose the fast model's teacher
    meta: {phase: Make faster models}
    cmd: python -m stages teacher
    deps:
      - out/corpus/a
      - out/probe
      - out/taggers
      - out/ensemble
      - out/settings/plan.json
      - out/settings/evaluation.json
      - out/settings/switches/fast.json
      - out/code/teacher.json
    outs: [out/teacher, out/made/teacher.json]

  lessons:
    desc: Tag the archive
    cmd: python -m stages lessons
    deps:
      - out/corpus/a
      - out/corpus/unlabelled.jsonl
      - out/teacher
      - out/settings/teaching.json
      - out/settings/switches/fast.json
      - out/code/lessons.json
    outs: [out/lessons, out/made/lessons.json]

  student:
    desc: Train the fast model
    cmd: python -m stages student
    deps:
      - out/corpus/a
      - out/teacher
      - out/lessons
      - out/settings/fast.json
      - out/settings/switches/fast.json
      - out/code/student.json
    outs: [out/student, out/made/student.json]

  cascade:
    desc: Make the medium model
    cmd: python -m stages cascade
    deps:
      - out/corpus/a
      - out/teacher
      - out/student
      - out/settings/switches/fast.json
      - out/code/cascade.json
    outs: [out/cascade, out/made/cascade.json]

  summary:
    desc: Score and compare
    meta: {phase: "Score, save and report"}
    cmd: python -m stages summary
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/taggers
      - out/ensemble
      - out/student
      - out/cascade
      - out/settings/evaluation.json
      - out/code/summary.json
    outs: [out/summary.json, out/made/summary.json]
    metrics:
      - reports/summary.json: {cache: false}

  export:
    desc: Save the models
    cmd: python -m stages export
    deps:
      - out/corpus/a
      - out/taggers
      - out/ensemble
      - out/student
      - out/cascade
      - out/summary.json
      - out/details
      - out/settings/cues.json
      - out/model-crf
      - out/code/locale.json
      - out/code/export.json
    outs:
      - out/model: {persist: true}
      - out/model-medium: {persist: true}
      - out/model-fast: {persist: true}
      - out/held-out.jsonl
      - out/made/export.json

  curve:
    desc: Forecast what more labels give
    cmd: python -m stages curve
    deps:
      - out/corpus/a
      - out/probe
      - out/settings/plan.json
      - out/code/curve.json
    outs: [out/curve.json, out/made/curve.json]

  review:
    desc: List suspect labels
    cmd: python -m stages review
    deps:
      - out/corpus/a
      - out/taggers
      - out/ensemble
      - out/sharing/cross-predict
      - out/settings/crf.json
      - out/settings/review.json
      - out/code/locale.json
      - out/code/review.json
    outs: [reports/review, out/made/review.json]

  report:
    desc: Write the report
    cmd: python -m stages report
    deps:
      - out/summary.json
      - reports/corpus
      - reports/sharing
      - reports/review
      - out/read
      - out/corpus/a
      - out/corpus/unlabelled.jsonl
      - out/taggers
      - out/ensemble
      - out/made
      - out/model
      - out/model-medium
      - out/model-fast
      - out/model-crf
      - out/held-out.jsonl
      - out/curve.json
      - out/settings/corpus.json
      - out/settings/other.json
      - out/settings/sharing.json
      - out/settings/plan.json
      - out/settings/report.json
      - out/code/locale.json
      - out/code/report.json
    outs:
      - reports/index.html
      - reports/plots: {cache: false}
      - reports/versions.json: {cache: false}

plots:
  - systems:
      template: reports/plots/systems.vega.json
      title: F by system, with 95% intervals
      x: f1
      y: {reports/plots/systems.json: system}
  - curves:
      template: reports/plots/curves.vega.json
      title: Held-out F during training
      x: updates
      y: {reports/plots/curves.json: dev_f1}
  - confusions:
      template: reports/plots/confusions.vega.json
      title: The chosen model's confusions on held-out text
      x: predicted
      y: {reports/plots/confusions.json: labelled}
