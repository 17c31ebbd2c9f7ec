import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_small_distribution_asks_for_nothing_that_the_full_one_does_not():
    full, small = (
        tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"]
        for folder in (".", "small")
    )
    for key in ("version", "requires-python", "scripts"):
        assert small[key] == full[key]
    assert set(small["dependencies"]) < set(full["dependencies"])
    for extra, needs in small["optional-dependencies"].items():
        assert needs == full["optional-dependencies"][extra]
