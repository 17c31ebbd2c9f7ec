"""Stored vectors and checkpoints, after real edits to a copy of the package."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import tagloom

# For each line of input, imports Tagloom afresh, extracts, and trains until a checkpoint is saved.
# One process serves for all, because importing transformers is most of a run.
WORKER = """
import json, sys
from pathlib import Path

for _ in sys.stdin:
    for name in [name for name in sys.modules if name.startswith(("tagloom", "tests"))]:
        del sys.modules[name]
    from tagloom.models.augment.build import build_examples
    from tagloom.encoders.encoder import Encoder
    from tagloom.encoders.extract import extract
    from tagloom.models.neural import runs, settings, train
    from tests.models.resamplings import with_dev
    from tests.tiny import reports

    variant = settings.Variant(encoder={"name": sys.argv[1]}, train={"projection": 4, "hidden": 4})
    splits = with_dev(reports(2, 1), reports(1, 2), [])
    built = build_examples(splits, ["Part", "Trouble"], variant.views)
    views, vectors = Path("views"), Path("vectors")
    built.save(views)
    encoded = extract(built.passages(), Encoder(variant.encoder), Path("cache"), vectors)

    def save_and_stop(path, state, save=train.save_checkpoint):
        save(path, state)
        raise InterruptedError(state.progress.epoch)

    train.CHECKPOINT_SECONDS, train.save_checkpoint = 0, save_and_stop
    try:
        runs.VariantRun(views, vectors, Path("checkpoints"), variant.train, 1).train(Path("run"))
    except InterruptedError as stop:
        print(json.dumps({"encoded": encoded > 0, "resumed": stop.args[0] > 1}), flush=True)
"""


def test_an_edit_discards_just_the_work_that_it_could_change(tiny_encoder, tmp_path):
    package = shutil.copytree(Path(tagloom.__file__).parent, tmp_path / "tagloom")
    paths = os.pathsep.join(map(str, (tmp_path, Path(__file__).parents[3])))

    def run_after(name, before, after):
        source = (package / name).read_text(encoding="utf-8")
        assert before in source
        (package / name).write_text(source.replace(before, after), encoding="utf-8")
        print(file=worker.stdin, flush=True)
        return json.loads(worker.stdout.readline())

    with subprocess.Popen(
        [sys.executable, "-B", "-c", WORKER, tiny_encoder],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as worker:
        assert run_after("models/lattice.py", "", "") == {"encoded": True, "resumed": False}
        unrelated = run_after("models/crf/features.py", "LONGEST_WORD = 48", "LONGEST_WORD = 100")
        assert unrelated == {"encoded": False, "resumed": True}
        floor = run_after("models/lattice.py", "_FLOOR = -100.0", "_FLOOR = -90.0")
        assert floor == {"encoded": False, "resumed": False}
        # Training does not import this file, but learns from its vectors.
        clamp = run_after("encoders/encoder.py", "float(np.finfo(np.float16).max)", "1.0")
        assert clamp == {"encoded": True, "resumed": False}
        window = run_after("encoders/pretrained.py", "MAX_WINDOW = 512", "MAX_WINDOW = 8")
        assert window == {"encoded": True, "resumed": False}
