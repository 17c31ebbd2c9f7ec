PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# The stages call `python`, which must be the environment's.
export PATH := $(BIN):$(PATH)

PYTEST := OMP_NUM_THREADS=1 "$(BIN)/pytest" -n auto --maxprocesses 4 --dist loadfile
TOOLS := .venv/tools
STUDIO := $(TOOLS)/label-studio/bin/label-studio
export TAGLOOM_LABEL_STUDIO ?= $(abspath $(wildcard $(STUDIO)))

.PHONY: install tools repro test test-spacy test-windows lint

install: .venv/installed

# Each has an environment of its own, as its libraries' versions conflict with Tagloom's.
tools: $(TOOLS)/label-studio/installed $(TOOLS)/spacy/installed

repro: install
	test -e .git || git init --quiet
	"$(BIN)/dvc" repro

test: install
	$(PYTEST)

test-spacy: $(TOOLS)/spacy/installed
	$(TOOLS)/spacy/bin/python -c "import spacy"
	PYTHONPATH=src $(TOOLS)/spacy/bin/pytest tests/formats/test_markup.py -k spacy

# The project tests, with Windows' rules for read-only and open files enforced in every process.
test-windows: install
	PYTHONPATH="$(CURDIR)/tests/windows/rules$${PYTHONPATH:+:$$PYTHONPATH}" $(PYTEST) -m windows

lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/mypy"

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	.venv/bin/python -m pip install --quiet -c constraints.txt -e ".[ja,dask,explore,dev]"
	touch $@

# The browser tests click on this release's page.
$(TOOLS)/label-studio/installed: PACKAGES := "label-studio==1.23.*"
$(TOOLS)/spacy/installed: PACKAGES := ./small spacy pytest hypothesis
# The tools are inside .venv, so it is made first: two jobs that both make it can collide.
$(TOOLS)/%/installed: | .venv/pyvenv.cfg
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet $(PACKAGES)
	touch $@
