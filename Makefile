PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: scan test lint benchmark lock browser

scan: .venv/.plain ## Set up, and scan the sample file
	$(BIN)/umbrage scan examples/comments.csv

test: .venv/.dev browser ## Set up, and run the tests
	$(BIN)/pytest -q

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/.benchmarks ## Time every feature: make benchmark DATA=DIR
	$(BIN)/python -m benchmarks --data $(DATA)

lock: .venv/.dev .venv/.benchmarks ## Record the versions that are installed
	$(BIN)/python -m pip list --format freeze --exclude umbrage --exclude pip | sed 's/+cpu//' > constraints.txt

browser: .venv/.dev
	@command -v chromium >/dev/null || $(BIN)/playwright install chromium

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.plain: pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/.dev .venv/.benchmarks: .venv/.%: pyproject.toml | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	@touch $@
