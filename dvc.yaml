# Only `settings` reads params.yaml. It checks every key, then writes each part to a file of its
# own, and a stage depends on just the parts that it reads. The last entries of each `deps` are
# the stage's code, kept equal to its imports by scripts/sync_stage_deps.py.

stages:
  settings:
    cmd: python -m stages.settings
    params:
      - params.yaml:
    deps:
      - src/tagloom/augment/settings.py
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/account.py
      - src/tagloom/corpus/formats/options.py
      - src/tagloom/corpus/language.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/settings.py
      - src/tagloom/crf/settings.py
      - src/tagloom/encoding/locate.py
      - src/tagloom/encoding/settings.py
      - src/tagloom/errors.py
      - src/tagloom/evaluation/settings.py
      - src/tagloom/files.py
      - src/tagloom/machine.py
      - src/tagloom/neural/settings.py
      - src/tagloom/report/settings.py
      - src/tagloom/review/settings.py
      - src/tagloom/settings.py
      - src/tagloom/sharing/settings.py
      - src/tagloom/spreadsheet.py
      - src/tagloom/workspace/params.py
      - src/tagloom/workspace/plan.py
      - stages/_stage.py
      - stages/settings.py
    outs: [out/settings]

  read:
    foreach: ${corpus.files}
    do:
      cmd: python -m stages.read corpus ${key}
      deps:
        - "${item}"
        - out/settings/corpus.json
        - src/tagloom/cli/guard.py
        - src/tagloom/corpus/account.py
        - src/tagloom/corpus/breaks.py
        - src/tagloom/corpus/formats/brat.py
        - src/tagloom/corpus/formats/brat_index.py
        - src/tagloom/corpus/formats/brat_writer.py
        - src/tagloom/corpus/formats/columns.py
        - src/tagloom/corpus/formats/conll.py
        - src/tagloom/corpus/formats/conll_writer.py
        - src/tagloom/corpus/formats/conllu.py
        - src/tagloom/corpus/formats/detect.py
        - src/tagloom/corpus/formats/doccano.py
        - src/tagloom/corpus/formats/huggingface.py
        - src/tagloom/corpus/formats/label_studio.py
        - src/tagloom/corpus/formats/marks.py
        - src/tagloom/corpus/formats/native.py
        - src/tagloom/corpus/formats/offsets.py
        - src/tagloom/corpus/formats/options.py
        - src/tagloom/corpus/formats/parquet.py
        - src/tagloom/corpus/formats/prodigy.py
        - src/tagloom/corpus/formats/records.py
        - src/tagloom/corpus/formats/registry.py
        - src/tagloom/corpus/formats/source.py
        - src/tagloom/corpus/formats/tokens.py
        - src/tagloom/corpus/language.py
        - src/tagloom/corpus/model.py
        - src/tagloom/corpus/parts.py
        - src/tagloom/corpus/segment.py
        - src/tagloom/corpus/settings.py
        - src/tagloom/corpus/sources.py
        - src/tagloom/corpus/spans.py
        - src/tagloom/corpus/store.py
        - src/tagloom/corpus/tags.py
        - src/tagloom/corpus/words.py
        - src/tagloom/errors.py
        - src/tagloom/files.py
        - src/tagloom/machine.py
        - src/tagloom/settings.py
        - src/tagloom/spreadsheet.py
        - stages/_stage.py
        - stages/read.py
      outs: ["out/read/corpus-${key}"]

  read_other:
    foreach: ${other.files}
    do:
      cmd: python -m stages.read other ${key}
      deps:
        - "${item}"
        - out/settings/other.json
        - src/tagloom/cli/guard.py
        - src/tagloom/corpus/account.py
        - src/tagloom/corpus/breaks.py
        - src/tagloom/corpus/formats/brat.py
        - src/tagloom/corpus/formats/brat_index.py
        - src/tagloom/corpus/formats/brat_writer.py
        - src/tagloom/corpus/formats/columns.py
        - src/tagloom/corpus/formats/conll.py
        - src/tagloom/corpus/formats/conll_writer.py
        - src/tagloom/corpus/formats/conllu.py
        - src/tagloom/corpus/formats/detect.py
        - src/tagloom/corpus/formats/doccano.py
        - src/tagloom/corpus/formats/huggingface.py
        - src/tagloom/corpus/formats/label_studio.py
        - src/tagloom/corpus/formats/marks.py
        - src/tagloom/corpus/formats/native.py
        - src/tagloom/corpus/formats/offsets.py
        - src/tagloom/corpus/formats/options.py
        - src/tagloom/corpus/formats/parquet.py
        - src/tagloom/corpus/formats/prodigy.py
        - src/tagloom/corpus/formats/records.py
        - src/tagloom/corpus/formats/registry.py
        - src/tagloom/corpus/formats/source.py
        - src/tagloom/corpus/formats/tokens.py
        - src/tagloom/corpus/language.py
        - src/tagloom/corpus/model.py
        - src/tagloom/corpus/parts.py
        - src/tagloom/corpus/segment.py
        - src/tagloom/corpus/settings.py
        - src/tagloom/corpus/sources.py
        - src/tagloom/corpus/spans.py
        - src/tagloom/corpus/store.py
        - src/tagloom/corpus/tags.py
        - src/tagloom/corpus/words.py
        - src/tagloom/errors.py
        - src/tagloom/files.py
        - src/tagloom/machine.py
        - src/tagloom/settings.py
        - src/tagloom/spreadsheet.py
        - stages/_stage.py
        - stages/read.py
      outs: ["out/read/other-${key}"]

  prepare:
    cmd: python -m stages.prepare
    deps:
      - out/read
      - out/settings/corpus.json
      - out/settings/other.json
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/account.py
      - src/tagloom/corpus/breaks.py
      - src/tagloom/corpus/describe.py
      - src/tagloom/corpus/duplicates.py
      - src/tagloom/corpus/folds.py
      - src/tagloom/corpus/formats/brat.py
      - src/tagloom/corpus/formats/brat_index.py
      - src/tagloom/corpus/formats/brat_writer.py
      - src/tagloom/corpus/formats/columns.py
      - src/tagloom/corpus/formats/conll.py
      - src/tagloom/corpus/formats/conll_writer.py
      - src/tagloom/corpus/formats/conllu.py
      - src/tagloom/corpus/formats/detect.py
      - src/tagloom/corpus/formats/doccano.py
      - src/tagloom/corpus/formats/huggingface.py
      - src/tagloom/corpus/formats/label_studio.py
      - src/tagloom/corpus/formats/marks.py
      - src/tagloom/corpus/formats/native.py
      - src/tagloom/corpus/formats/offsets.py
      - src/tagloom/corpus/formats/options.py
      - src/tagloom/corpus/formats/parquet.py
      - src/tagloom/corpus/formats/prodigy.py
      - src/tagloom/corpus/formats/records.py
      - src/tagloom/corpus/formats/registry.py
      - src/tagloom/corpus/formats/source.py
      - src/tagloom/corpus/formats/tokens.py
      - src/tagloom/corpus/language.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/parts.py
      - src/tagloom/corpus/prepare.py
      - src/tagloom/corpus/segment.py
      - src/tagloom/corpus/settings.py
      - src/tagloom/corpus/sources.py
      - src/tagloom/corpus/spans.py
      - src/tagloom/corpus/splitting.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/machine.py
      - src/tagloom/settings.py
      - src/tagloom/spreadsheet.py
      - stages/_stage.py
      - stages/prepare.py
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
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/crf/features.py
      - src/tagloom/crf/fitting.py
      - src/tagloom/crf/learner.py
      - src/tagloom/crf/model.py
      - src/tagloom/crf/settings.py
      - src/tagloom/crf/tagger.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - stages/_stage.py
      - stages/crf.py
    outs: [out/trained/crf, out/predictions/crf]

  crf_folds:
    cmd: python -m stages.crf_folds
    deps:
      - out/corpus/a
      - out/settings/crf.json
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/folds.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/crf/features.py
      - src/tagloom/crf/fitting.py
      - src/tagloom/crf/folds.py
      - src/tagloom/crf/learner.py
      - src/tagloom/crf/model.py
      - src/tagloom/crf/settings.py
      - src/tagloom/crf/tagger.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - stages/_stage.py
      - stages/crf_folds.py
    outs: [out/folds/crf]

  share_cross_predict:
    cmd: python -m stages.share_cross_predict
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/trained/crf
      - out/settings/crf.json
      - out/settings/sharing-inputs.json
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/crf/features.py
      - src/tagloom/crf/fitting.py
      - src/tagloom/crf/learner.py
      - src/tagloom/crf/model.py
      - src/tagloom/crf/settings.py
      - src/tagloom/crf/tagger.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - src/tagloom/sharing/corpora.py
      - src/tagloom/sharing/cross_prediction.py
      - src/tagloom/sharing/joint.py
      - src/tagloom/sharing/leakage.py
      - src/tagloom/sharing/settings.py
      - src/tagloom/sharing/status.py
      - stages/_stage.py
      - stages/share_cross_predict.py
    outs: [out/sharing/cross-predict]

  share_candidates:
    cmd: python -m stages.share_candidates
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/machine.py
      - src/tagloom/settings.py
      - src/tagloom/sharing/candidates.py
      - src/tagloom/sharing/joint.py
      - src/tagloom/sharing/status.py
      - stages/_stage.py
      - stages/share_candidates.py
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
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/crf/features.py
      - src/tagloom/crf/fitting.py
      - src/tagloom/crf/learner.py
      - src/tagloom/crf/model.py
      - src/tagloom/crf/settings.py
      - src/tagloom/crf/tagger.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - src/tagloom/sharing/agreement.py
      - src/tagloom/sharing/candidates.py
      - src/tagloom/sharing/corpora.py
      - src/tagloom/sharing/joint.py
      - src/tagloom/sharing/leakage.py
      - src/tagloom/sharing/settings.py
      - src/tagloom/sharing/status.py
      - stages/_stage.py
      - stages/share_agreement.py
    outs: [out/sharing/agreement]

  share_correction:
    cmd: python -m stages.share_correction
    deps:
      - out/corpus/a
      - out/corpus/b
      - out/sharing/cross-predict
      - out/sharing/agreement
      - out/settings/crf.json
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/crf/features.py
      - src/tagloom/crf/fitting.py
      - src/tagloom/crf/learner.py
      - src/tagloom/crf/model.py
      - src/tagloom/crf/settings.py
      - src/tagloom/crf/tagger.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - src/tagloom/sharing/candidates.py
      - src/tagloom/sharing/corpora.py
      - src/tagloom/sharing/correction.py
      - src/tagloom/sharing/joint.py
      - src/tagloom/sharing/leakage.py
      - src/tagloom/sharing/status.py
      - stages/_stage.py
      - stages/share_correction.py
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
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/crf/features.py
      - src/tagloom/crf/fitting.py
      - src/tagloom/crf/learner.py
      - src/tagloom/crf/model.py
      - src/tagloom/crf/settings.py
      - src/tagloom/crf/tagger.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - src/tagloom/sharing/conditions.py
      - src/tagloom/sharing/corpora.py
      - src/tagloom/sharing/joint.py
      - src/tagloom/sharing/leakage.py
      - src/tagloom/sharing/pseudo.py
      - src/tagloom/sharing/status.py
      - stages/_stage.py
      - stages/share_train.py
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
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/account.py
      - src/tagloom/corpus/breaks.py
      - src/tagloom/corpus/folds.py
      - src/tagloom/corpus/formats/brat.py
      - src/tagloom/corpus/formats/brat_index.py
      - src/tagloom/corpus/formats/brat_writer.py
      - src/tagloom/corpus/formats/columns.py
      - src/tagloom/corpus/formats/conll.py
      - src/tagloom/corpus/formats/conll_writer.py
      - src/tagloom/corpus/formats/conllu.py
      - src/tagloom/corpus/formats/detect.py
      - src/tagloom/corpus/formats/doccano.py
      - src/tagloom/corpus/formats/huggingface.py
      - src/tagloom/corpus/formats/label_studio.py
      - src/tagloom/corpus/formats/marks.py
      - src/tagloom/corpus/formats/native.py
      - src/tagloom/corpus/formats/offsets.py
      - src/tagloom/corpus/formats/options.py
      - src/tagloom/corpus/formats/parquet.py
      - src/tagloom/corpus/formats/prodigy.py
      - src/tagloom/corpus/formats/records.py
      - src/tagloom/corpus/formats/registry.py
      - src/tagloom/corpus/formats/source.py
      - src/tagloom/corpus/formats/tokens.py
      - src/tagloom/corpus/language.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/parts.py
      - src/tagloom/corpus/segment.py
      - src/tagloom/corpus/spans.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/crf/features.py
      - src/tagloom/crf/fitting.py
      - src/tagloom/crf/learner.py
      - src/tagloom/crf/model.py
      - src/tagloom/crf/settings.py
      - src/tagloom/crf/tagger.py
      - src/tagloom/errors.py
      - src/tagloom/evaluation/matching.py
      - src/tagloom/evaluation/scores.py
      - src/tagloom/evaluation/settings.py
      - src/tagloom/evaluation/system.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - src/tagloom/sharing/candidates.py
      - src/tagloom/sharing/conditions.py
      - src/tagloom/sharing/corpora.py
      - src/tagloom/sharing/joint.py
      - src/tagloom/sharing/leakage.py
      - src/tagloom/sharing/mcnemar.py
      - src/tagloom/sharing/pseudo.py
      - src/tagloom/sharing/results.py
      - src/tagloom/sharing/status.py
      - src/tagloom/sharing/table.py
      - src/tagloom/spreadsheet.py
      - stages/_stage.py
      - stages/share_evaluate.py
    outs: [out/sharing/evaluate, reports/sharing]

  # The neural chain.

  augment:
    matrix: {variant: "${run}"}
    cmd: python -m stages.augment ${item.variant}
    deps:
      - out/corpus/a
      - out/sharing/correction
      - "out/settings/variants/${item.variant}/views.json"
      - src/tagloom/augment/build.py
      - src/tagloom/augment/context.py
      - src/tagloom/augment/cycle.py
      - src/tagloom/augment/examples.py
      - src/tagloom/augment/maker.py
      - src/tagloom/augment/mention.py
      - src/tagloom/augment/randpad.py
      - src/tagloom/augment/scheme.py
      - src/tagloom/augment/settings.py
      - src/tagloom/augment/view.py
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/encoding/passage.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/machine.py
      - src/tagloom/settings.py
      - src/tagloom/sharing/joint.py
      - stages/_stage.py
      - stages/augment.py
    outs: ["out/views/${item.variant}", "out/passages/${item.variant}.json"]

  extract:
    matrix: {variant: "${run}"}
    cmd: python -m stages.extract ${item.variant}
    deps:
      - "out/passages/${item.variant}.json"
      - "out/settings/variants/${item.variant}/encoder.json"
      - src/tagloom/batching.py
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/normalise.py
      - src/tagloom/encoding/device.py
      - src/tagloom/encoding/encoder.py
      - src/tagloom/encoding/extract.py
      - src/tagloom/encoding/int8.py
      - src/tagloom/encoding/locate.py
      - src/tagloom/encoding/packed.py
      - src/tagloom/encoding/passage.py
      - src/tagloom/encoding/pieces.py
      - src/tagloom/encoding/pretrained.py
      - src/tagloom/encoding/settings.py
      - src/tagloom/encoding/store.py
      - src/tagloom/encoding/windows.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/machine.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - stages/_stage.py
      - stages/extract.py
    outs: ["out/vectors/${item.variant}"]

  train:
    matrix: {variant: "${run}", seed: "${seeds}"}
    cmd: python -m stages.train ${item.variant} ${item.seed}
    deps:
      - "out/views/${item.variant}"
      - "out/vectors/${item.variant}"
      - "out/settings/variants/${item.variant}/train.json"
      - src/tagloom/augment/examples.py
      - src/tagloom/augment/scheme.py
      - src/tagloom/augment/settings.py
      - src/tagloom/augment/view.py
      - src/tagloom/augment/vote.py
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/normalise.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/encoding/device.py
      - src/tagloom/encoding/dropout.py
      - src/tagloom/encoding/locate.py
      - src/tagloom/encoding/packed.py
      - src/tagloom/encoding/passage.py
      - src/tagloom/encoding/pieces.py
      - src/tagloom/encoding/pretrained.py
      - src/tagloom/encoding/settings.py
      - src/tagloom/encoding/store.py
      - src/tagloom/encoding/tuned.py
      - src/tagloom/encoding/windows.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/neural/batches.py
      - src/tagloom/neural/bilstm.py
      - src/tagloom/neural/blueprint.py
      - src/tagloom/neural/checkpoint.py
      - src/tagloom/neural/decode.py
      - src/tagloom/neural/loss.py
      - src/tagloom/neural/network.py
      - src/tagloom/neural/product.py
      - src/tagloom/neural/runs.py
      - src/tagloom/neural/schedule.py
      - src/tagloom/neural/settings.py
      - src/tagloom/neural/train.py
      - src/tagloom/neural/wide.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - stages/_stage.py
      - stages/train.py
    outs: ["out/trained/${item.variant}/${item.seed}"]

  predict:
    matrix: {variant: "${run}"}
    cmd: python -m stages.predict ${item.variant}
    deps:
      - "out/views/${item.variant}"
      - "out/vectors/${item.variant}"
      - "out/trained/${item.variant}"
      - out/settings/seeds.json
      - src/tagloom/augment/ballots.py
      - src/tagloom/augment/examples.py
      - src/tagloom/augment/scheme.py
      - src/tagloom/augment/settings.py
      - src/tagloom/augment/view.py
      - src/tagloom/augment/vote.py
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/normalise.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/encoding/device.py
      - src/tagloom/encoding/dropout.py
      - src/tagloom/encoding/locate.py
      - src/tagloom/encoding/packed.py
      - src/tagloom/encoding/passage.py
      - src/tagloom/encoding/pieces.py
      - src/tagloom/encoding/pretrained.py
      - src/tagloom/encoding/settings.py
      - src/tagloom/encoding/store.py
      - src/tagloom/encoding/tuned.py
      - src/tagloom/encoding/windows.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/neural/batches.py
      - src/tagloom/neural/bilstm.py
      - src/tagloom/neural/blueprint.py
      - src/tagloom/neural/decode.py
      - src/tagloom/neural/network.py
      - src/tagloom/neural/product.py
      - src/tagloom/neural/settings.py
      - src/tagloom/neural/wide.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - src/tagloom/workspace/plan.py
      - stages/_stage.py
      - stages/predict.py
    outs: ["out/ballots/${item.variant}"]

  vote:
    matrix: {variant: "${run}"}
    cmd: python -m stages.vote ${item.variant}
    deps:
      - out/corpus/a
      - "out/views/${item.variant}"
      - "out/ballots/${item.variant}"
      - "out/settings/variants/${item.variant}/vote.json"
      - src/tagloom/augment/ballots.py
      - src/tagloom/augment/examples.py
      - src/tagloom/augment/results.py
      - src/tagloom/augment/scheme.py
      - src/tagloom/augment/settings.py
      - src/tagloom/augment/view.py
      - src/tagloom/augment/vote.py
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/encoding/passage.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/predictions.py
      - src/tagloom/settings.py
      - stages/_stage.py
      - stages/vote.py
    outs: ["out/predictions/${item.variant}"]

  cross_validate:
    matrix: {variant: "${run}"}
    cmd: python -m stages.cross_validate ${item.variant}
    deps:
      - out/corpus/a
      - "out/views/${item.variant}"
      - "out/vectors/${item.variant}"
      - "out/settings/variants/${item.variant}/folds.json"
      - src/tagloom/augment/examples.py
      - src/tagloom/augment/results.py
      - src/tagloom/augment/scheme.py
      - src/tagloom/augment/settings.py
      - src/tagloom/augment/view.py
      - src/tagloom/augment/vote.py
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/folds.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/normalise.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/encoding/device.py
      - src/tagloom/encoding/dropout.py
      - src/tagloom/encoding/locate.py
      - src/tagloom/encoding/packed.py
      - src/tagloom/encoding/passage.py
      - src/tagloom/encoding/pieces.py
      - src/tagloom/encoding/pretrained.py
      - src/tagloom/encoding/settings.py
      - src/tagloom/encoding/store.py
      - src/tagloom/encoding/tuned.py
      - src/tagloom/encoding/windows.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/neural/batches.py
      - src/tagloom/neural/bilstm.py
      - src/tagloom/neural/blueprint.py
      - src/tagloom/neural/checkpoint.py
      - src/tagloom/neural/decode.py
      - src/tagloom/neural/loss.py
      - src/tagloom/neural/network.py
      - src/tagloom/neural/product.py
      - src/tagloom/neural/runs.py
      - src/tagloom/neural/schedule.py
      - src/tagloom/neural/settings.py
      - src/tagloom/neural/train.py
      - src/tagloom/neural/wide.py
      - src/tagloom/predictions.py
      - src/tagloom/progress.py
      - src/tagloom/settings.py
      - stages/_stage.py
      - stages/cross_validate.py
    outs: ["out/folds/${item.variant}"]

  evaluate:
    matrix: {variant: "${run}"}
    cmd: python -m stages.evaluate ${item.variant}
    deps:
      - out/corpus/a
      - "out/predictions/${item.variant}"
      - "out/folds/${item.variant}"
      - out/settings/evaluation.json
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/breaks.py
      - src/tagloom/corpus/folds.py
      - src/tagloom/corpus/language.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/segment.py
      - src/tagloom/corpus/store.py
      - src/tagloom/errors.py
      - src/tagloom/evaluation/matching.py
      - src/tagloom/evaluation/scores.py
      - src/tagloom/evaluation/settings.py
      - src/tagloom/evaluation/system.py
      - src/tagloom/files.py
      - src/tagloom/machine.py
      - src/tagloom/settings.py
      - stages/_stage.py
      - stages/evaluate.py
    outs: ["out/scores/${item.variant}.json"]

  # Results of both chains.

  evaluate_crf:
    cmd: python -m stages.evaluate crf
    deps:
      - out/corpus/a
      - out/predictions/crf
      - out/folds/crf
      - out/settings/evaluation.json
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/breaks.py
      - src/tagloom/corpus/folds.py
      - src/tagloom/corpus/language.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/segment.py
      - src/tagloom/corpus/store.py
      - src/tagloom/errors.py
      - src/tagloom/evaluation/matching.py
      - src/tagloom/evaluation/scores.py
      - src/tagloom/evaluation/settings.py
      - src/tagloom/evaluation/system.py
      - src/tagloom/files.py
      - src/tagloom/machine.py
      - src/tagloom/settings.py
      - stages/_stage.py
      - stages/evaluate.py
    outs: [out/scores/crf.json]

  summary:
    cmd: python -m stages.summary
    deps:
      - out/scores
      - out/sharing/evaluate
      - out/settings/plan.json
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/breaks.py
      - src/tagloom/corpus/folds.py
      - src/tagloom/corpus/language.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/segment.py
      - src/tagloom/errors.py
      - src/tagloom/evaluation/bootstrap.py
      - src/tagloom/evaluation/matching.py
      - src/tagloom/evaluation/scores.py
      - src/tagloom/evaluation/settings.py
      - src/tagloom/evaluation/summary.py
      - src/tagloom/evaluation/system.py
      - src/tagloom/evaluation/verdict.py
      - src/tagloom/files.py
      - src/tagloom/machine.py
      - src/tagloom/settings.py
      - src/tagloom/workspace/plan.py
      - stages/_stage.py
      - stages/summary.py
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
      - src/tagloom/augment/examples.py
      - src/tagloom/augment/scheme.py
      - src/tagloom/augment/settings.py
      - src/tagloom/augment/view.py
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/breaks.py
      - src/tagloom/corpus/language.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/segment.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/encoding/passage.py
      - src/tagloom/encoding/settings.py
      - src/tagloom/errors.py
      - src/tagloom/evaluation/matching.py
      - src/tagloom/evaluation/scores.py
      - src/tagloom/evaluation/settings.py
      - src/tagloom/files.py
      - src/tagloom/machine.py
      - src/tagloom/neural/blueprint.py
      - src/tagloom/neural/export.py
      - src/tagloom/neural/settings.py
      - src/tagloom/settings.py
      - src/tagloom/tagging/calibration.py
      - src/tagloom/tagging/card.py
      - src/tagloom/tagging/export.py
      - src/tagloom/tagging/manifest.py
      - stages/_stage.py
      - stages/export.py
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
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/breaks.py
      - src/tagloom/corpus/language.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/parts.py
      - src/tagloom/corpus/segment.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/errors.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/predictions.py
      - src/tagloom/review/evidence.py
      - src/tagloom/review/findings.py
      - src/tagloom/review/inputs.py
      - src/tagloom/review/phrases.py
      - src/tagloom/review/places.py
      - src/tagloom/review/pooling.py
      - src/tagloom/review/ranking.py
      - src/tagloom/review/settings.py
      - src/tagloom/settings.py
      - src/tagloom/spreadsheet.py
      - src/tagloom/workspace/plan.py
      - stages/_stage.py
      - stages/review.py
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
      - src/tagloom/augment/context.py
      - src/tagloom/augment/cycle.py
      - src/tagloom/augment/examples.py
      - src/tagloom/augment/maker.py
      - src/tagloom/augment/randpad.py
      - src/tagloom/augment/scheme.py
      - src/tagloom/augment/settings.py
      - src/tagloom/augment/view.py
      - src/tagloom/augment/vote.py
      - src/tagloom/batching.py
      - src/tagloom/cli/guard.py
      - src/tagloom/corpus/breaks.py
      - src/tagloom/corpus/folds.py
      - src/tagloom/corpus/language.py
      - src/tagloom/corpus/model.py
      - src/tagloom/corpus/normalise.py
      - src/tagloom/corpus/parts.py
      - src/tagloom/corpus/segment.py
      - src/tagloom/corpus/store.py
      - src/tagloom/corpus/tags.py
      - src/tagloom/corpus/words.py
      - src/tagloom/crf/features.py
      - src/tagloom/crf/model.py
      - src/tagloom/crf/tagger.py
      - src/tagloom/encoding/device.py
      - src/tagloom/encoding/dropout.py
      - src/tagloom/encoding/encoder.py
      - src/tagloom/encoding/int8.py
      - src/tagloom/encoding/locate.py
      - src/tagloom/encoding/packed.py
      - src/tagloom/encoding/passage.py
      - src/tagloom/encoding/pieces.py
      - src/tagloom/encoding/pretrained.py
      - src/tagloom/encoding/settings.py
      - src/tagloom/encoding/tuned.py
      - src/tagloom/encoding/windows.py
      - src/tagloom/errors.py
      - src/tagloom/evaluation/bootstrap.py
      - src/tagloom/evaluation/matching.py
      - src/tagloom/evaluation/scores.py
      - src/tagloom/evaluation/settings.py
      - src/tagloom/evaluation/summary.py
      - src/tagloom/evaluation/system.py
      - src/tagloom/evaluation/verdict.py
      - src/tagloom/files.py
      - src/tagloom/lattice.py
      - src/tagloom/machine.py
      - src/tagloom/neural/batches.py
      - src/tagloom/neural/bilstm.py
      - src/tagloom/neural/blueprint.py
      - src/tagloom/neural/decode.py
      - src/tagloom/neural/export.py
      - src/tagloom/neural/network.py
      - src/tagloom/neural/product.py
      - src/tagloom/neural/settings.py
      - src/tagloom/neural/tagger.py
      - src/tagloom/neural/wide.py
      - src/tagloom/predictions.py
      - src/tagloom/report/examples.py
      - src/tagloom/report/mistakes.py
      - src/tagloom/report/page.py
      - src/tagloom/report/plots.py
      - src/tagloom/report/results.py
      - src/tagloom/report/scales.py
      - src/tagloom/report/settings.py
      - src/tagloom/report/systems.py
      - src/tagloom/review/findings.py
      - src/tagloom/settings.py
      - src/tagloom/spreadsheet.py
      - src/tagloom/tagging/manifest.py
      - src/tagloom/tagging/model.py
      - src/tagloom/workspace/speed.py
      - stages/_stage.py
      - stages/report.py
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
