PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
BENCHMARKS ?= quotes recorded replayed documents masking checking app long_jobs ondevice_speed ondevice

.PHONY: run test lint bench

run: .venv/installed
	$(BIN)/xval

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m tests.benchmarks.$$name $(DATA) || exit; done

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt -e .
	touch $@
