PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
OCR_DATA := $(BIN)/python -m xval.documents.scans.language_data
BENCHMARKS ?= quotes recorded replayed documents scans fetching masking checking cost story_times limits app story long_jobs interfaces first_result ondevice_speed ondevice

.PHONY: run ocr test lint bench

# The app also starts without the language data. It then says how to get it when it is given a scan.
run: .venv/installed
	-$(OCR_DATA)
	$(BIN)/xval

ocr: .venv/installed
	$(OCR_DATA)

test: ocr
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: ocr
	for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m tests.benchmarks.$$name $(DATA) || exit; done

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) xval/systems.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt -e .
	touch $@
