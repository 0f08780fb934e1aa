PYTHON ?= python3
BIN = .venv/bin

.PHONY: site test lint bench

site: .venv/installed
	$(BIN)/python -m generator build

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 8

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy generator benchmarks
	for folder in content/*/ examples/content/*/ starter/content/*/; do MYPYPATH=$$folder $(BIN)/mypy $$folder || exit 1; done
	$(BIN)/deno lint
	$(BIN)/deno fmt --check

bench: .venv/installed-dev
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[bench]"
	$(BIN)/python -m compileall -q generator  # as pip has done for the peers
	$(BIN)/python -m benchmarks $(ONLY)

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[articles]"
	$(BIN)/python -m compileall -q generator
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[dev,cluster]"
	touch $@
