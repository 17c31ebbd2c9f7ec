PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# The stages call `python`, which must be the environment's.
export PATH := $(BIN):$(PATH)

.PHONY: install repro test test-windows lint

install: .venv/installed

repro: install
	test -e .git || git init --quiet
	"$(BIN)/dvc" repro

test: install
	OMP_NUM_THREADS=1 "$(BIN)/pytest" -n auto --maxprocesses 4 --dist loadfile

# The project tests, with Windows' rules for read-only and open files enforced in every process.
WINDOWS_TESTS := tests/workspace/test_launch.py tests/loop tests/windows tests/test_outputs.py \
	tests/workspace/test_create.py tests/workspace/test_update.py tests/workspace/test_guards.py \
	tests/tagging/test_destination.py tests/encoding/test_extract.py tests/probe
WINDOWS_CHOICE := not label_studio and not an_upgrade and not queued
test-windows: install
	PYTHONPATH="$(CURDIR)/tests/windows/rules$${PYTHONPATH:+:$$PYTHONPATH}" OMP_NUM_THREADS=1 \
		"$(BIN)/pytest" -n auto --maxprocesses 4 --dist loadfile -k "$(WINDOWS_CHOICE)" $(WINDOWS_TESTS)

lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

.venv/installed: pyproject.toml constraints.txt
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet -c constraints.txt -e ".[ja,dask,serve,dev]"
	touch $@
