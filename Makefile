PYTHON ?= python3
BIN := .venv/bin
# Installs into the environment $(1). CI puts a quicker installer in its place.
INSTALL = $(1)/bin/pip install --quiet

.PHONY: demo test lint wheel-check

demo: .venv/installed
	$(BIN)/twothumbs demo --out results/demo

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The built wheel, in a new environment outside the checkout, with no pins and no extras.
wheel-check: .venv/installed
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place"' EXIT; \
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir "$$place" .; \
	$(PYTHON) -m venv "$$place/env"; \
	$(call INSTALL,"$$place/env") "$$place"/*.whl; \
	cd "$$place"; env/bin/twothumbs demo --cache cache --out demo; test -s demo/report.pdf

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(call INSTALL,.venv) --constraint constraints.txt --editable ".[dev]"
	touch $@
