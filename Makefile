PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench lock

demo: $(VENV)/.installed
	$(BIN)/milliner demo

test: $(VENV)/.installed
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# On an idle machine. It takes about six minutes, and writes 200 MB under the temporary folder.
bench: $(VENV)/.installed
	$(BIN)/python benchmarks/speed.py $(if $(SUPERSTORE),--superstore "$(SUPERSTORE)")
	$(BIN)/python benchmarks/growth.py
	$(BIN)/uv run --quiet --no-project --python $(BIN)/python --with-editable . \
		--with langgraph --with langgraph-checkpoint-sqlite benchmarks/steps.py

# Run after changing the dependencies in pyproject.toml.
lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra all --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

$(VENV)/.installed: pyproject.toml requirements.lock $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.lock --editable .
	$(BIN)/python -m compileall -q src
	touch $@

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv==0.13.15
