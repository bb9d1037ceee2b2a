PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test lint lock

demo: .venv/installed
	$(BIN)/course demo

test: .venv/installed
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Needs uv. Its own lock file lists download addresses, so only the versions are kept.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra test --no-annotate --no-header \
		-o requirements.txt pyproject.toml

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@
