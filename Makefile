PYTHON ?= python3
BIN := .venv/bin
# uv installs in seconds what takes pip minutes.
INSTALL := $(if $(shell command -v uv),uv pip install --python $(BIN)/python,$(BIN)/pip install)

.PHONY: demo test test-slow lint

demo: .venv/installed
	$(BIN)/pers demo

test: .venv/installed
	$(BIN)/pytest -m "not slow"

test-slow: .venv/installed
	$(BIN)/pytest -m slow

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/deptry --no-ansi pers_graph api loaders
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable ".[dev]"
	touch $@
