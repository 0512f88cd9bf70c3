PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 2 --dist worksteal
BUNDLE := assets/fetched/plotly-cartesian.min.js

.PHONY: run test test-slow lint benchmark bundle pins

run: .venv/installed bundle
	$(BIN)/dopascope serve --open

test: .venv/installed-dev bundle
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev bundle
	$(PYTEST) -m slow

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --no eslint assets/js tests
	npx --no tsc

benchmark: .venv/installed-dev bundle
	$(BIN)/python -m benchmarks

# Plotly without 3D, for phones. Without npm, pages use the whole of it from the Python package.
bundle: $(if $(shell command -v npm),$(BUNDLE))

$(BUNDLE): package-lock.json
	-npm run --silent bundle

pins: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml --extra redis --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make pins" --quiet --output-file requirements.txt

node_modules/installed: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable ".[dev]"
	touch $@
