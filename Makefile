PYTHON ?= python3.11
TORCH := torch==2.13.0
BIN := .venv/bin

.PHONY: demo test test-papers lint bench

demo: .venv/with-align
	$(BIN)/snakemake --cores all

test: .venv/with-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-papers: .venv/with-dev
	$(BIN)/pytest tests/workflow/papers.py

lint: .venv/with-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakemake --lint

bench: .venv/with-dev
	$(BIN)/python benchmarks/run.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# The stamp's name ends in the extra of pyproject.toml that is installed.
.venv/with-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet $(TORCH) --editable '.[$*]'
	touch $@
