"""A scratch DVC project with this checkout's code, for one benchmark setting."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tagloom.project.project_params import params_text

CHECKOUT = Path(__file__).resolve().parent.parent
COPIED = ("src", "stages", "data", "dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config")


def make_project(folder: Path, **sections: Any) -> Path:
    """Lay out or refresh a project. Each of `sections` replaces that part of params.yaml.

    The rest is as in the sample, but its fast model is left out unless `sections` has one.
    """
    (folder / ".dvc").mkdir(parents=True, exist_ok=True)
    for name in COPIED:
        if (CHECKOUT / name).is_dir():
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(CHECKOUT / name, folder / name, dirs_exist_ok=True, ignore=ignore)
        else:
            shutil.copy(CHECKOUT / name, folder / name)
    yaml = YAML(typ="safe")
    sample = yaml.load(params_text({}, own_corpus=False))
    yaml.dump(sample | {"fast": {}} | sections, folder / "params.yaml")
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return folder


def repro(folder: Path, *targets: str) -> float:
    """Run `dvc repro`, and return the seconds that it took."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, "-m", "dvc", "repro", *targets]
    started = time.monotonic()
    subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, check=True)
    return time.monotonic() - started


def summary_of(folder: Path) -> Any:
    return json.loads((folder / "reports/summary.json").read_text(encoding="utf-8"))
