# Every target sets up what it needs, given Python 3.11 or later.

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

CORE := .venv/core-installed
DEV := .venv/dev-installed
COMPILE := "$(BIN)/pip-compile" --quiet --strip-extras --allow-unsafe --no-header --no-annotate --no-emit-options

.PHONY: example test format lock

example: $(CORE)
	"$(BIN)/whywrong" mark --example --out marked

test: $(DEV)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	"$(BIN)/pytest"

format: $(DEV)
	"$(BIN)/ruff" check --fix-only .
	"$(BIN)/ruff" format .

# Run after changing the dependencies in pyproject.toml. Versions that still fit are kept.
# A build's own label, such as +cpu, is dropped, so that the lock installs on any platform.
lock: | .venv/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet pip-tools
	$(COMPILE) --extra dev --extra llm --extra match --output-file requirements-dev.lock pyproject.toml
	"$(BIN)/python" -c "import pathlib, re; p = pathlib.Path('requirements-dev.lock'); p.write_text(re.sub(r'[+]\w+', '', p.read_text()))"
	$(COMPILE) --build-deps-for editable --constraint requirements-dev.lock --output-file requirements.lock pyproject.toml

$(CORE): requirements.lock pyproject.toml | .venv/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --requirement requirements.lock
	"$(BIN)/python" -m pip install --quiet --no-deps --no-build-isolation --editable .
	echo installed > $@

$(DEV): requirements-dev.lock $(CORE)
	"$(BIN)/python" -m pip install --quiet --requirement requirements-dev.lock
	echo installed > $@

.venv/pyvenv.cfg:
	$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Python 3.11 or later is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
