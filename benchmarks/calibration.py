"""The calibration error of span scores on the test split, for finished projects.

python -m benchmarks.calibration PROJECT...
"""

from pathlib import Path

import typer

from tagloom.cli.guard import plain_errors
from tagloom.tagging.manifest import read_manifest


def main(projects: list[Path]) -> None:
    print("| Project | Model | Test spans | Error of raw scores | Error of calibrated scores |")
    print("| --- | --- | ---: | ---: | ---: |")
    for project in projects:
        manifests = [read_manifest(project / "out" / name) for name in ("model", "model-crf")]
        for manifest in {each.fingerprint: each for each in manifests}.values():
            error = manifest.calibration_error["test"]
            print(
                f"| {project.resolve().name} | {manifest.name} | {error['spans']:,} "
                f"| {error['raw']} | {error['calibrated']} |"
            )


if __name__ == "__main__":
    with plain_errors():
        typer.run(main)
