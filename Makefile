# Every target sets up what it needs, given Python 3.11 or later.

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

INSTALLED := .venv/installed

.PHONY: example test format lock

example: $(INSTALLED)
	"$(BIN)/whywrong" mark --example --out marked

test: $(INSTALLED)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	"$(BIN)/pytest"

format: $(INSTALLED)
	"$(BIN)/ruff" check --fix-only .
	"$(BIN)/ruff" format .

# Run after changing the dependencies in pyproject.toml. Versions that still fit are kept.
lock: | .venv/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet pip-tools
	"$(BIN)/pip-compile" --quiet --extra dev --build-deps-for editable --strip-extras --allow-unsafe --no-header \
		--no-annotate --no-emit-options --output-file requirements.lock pyproject.toml

$(INSTALLED): requirements.lock pyproject.toml | .venv/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --requirement requirements.lock
	"$(BIN)/python" -m pip install --quiet --no-deps --no-build-isolation --editable .
	echo installed > $@

.venv/pyvenv.cfg:
	$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Python 3.11 or later is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
