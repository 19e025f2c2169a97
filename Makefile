PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest

.PHONY: run test test-hosting lint bench

run: .venv/app
	$(BIN)/streamlit run app.py $(ARGS)

test: .venv/browser
	$(PYTEST) -n 2 --dist worksteal --ignore tests/hosting $(ARGS)

test-hosting: .venv/browser
	$(PYTEST) tests/hosting $(ARGS)

lint: .venv/tools node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx prettier --check --print-width 100 "playground/**/*.js"

bench: .venv/browser
	$(BIN)/python -m benchmarks $(ARGS)

.venv/app: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/tools: .venv/app pyproject.toml
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

# The accessibility tests need axe-core from npm, and skip where there is no npm.
.venv/browser: .venv/tools package-lock.json
	sh scripts/install-chromium.sh
	if command -v npm >/dev/null; then npm ci --silent; fi
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --silent
