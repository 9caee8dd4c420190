# Each target sets up what it needs in .venv. Only the tests need a C compiler, for the kociemba package.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --prefer-binary --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: demo test test-slow lint

demo: .venv/has-product
	$(BIN)/cubebot demo

# The tables are built first, so that the test processes do not wait for each other.
test: .venv/has-test
	$(BIN)/cubebot tables build --size 4
	$(PYTEST) -m "not slow"

test-slow: .venv/has-test
	$(BIN)/cubebot tables build --size 4
	$(PYTEST) -m slow

lint: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or newer: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-product: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	touch $@
