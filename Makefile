PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# The stages call `python`, which must be the environment's.
export PATH := $(BIN):$(PATH)

.PHONY: install repro test lint

install: .venv/installed

repro: install
	test -e .git || git init --quiet
	"$(BIN)/dvc" repro

test: install
	OMP_NUM_THREADS=1 "$(BIN)/pytest" -n auto --maxprocesses 4 --dist loadfile

lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

.venv/installed: pyproject.toml constraints.txt
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet -c constraints.txt -e ".[ja,dask,serve,dev]"
	touch $@
