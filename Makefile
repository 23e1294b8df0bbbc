# Every target sets up what it needs, given Python 3.11 or later. The tests also need npm and Chromium.

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

CORE := .venv/core-installed
DEV := .venv/dev-installed
AXE := tests/app/node_modules
EXTRAS := calculus,dev,handwriting,inspect,llm,parquet,ray,tinker,train
COMPILE := "$(BIN)/pip-compile" --quiet --strip-extras --allow-unsafe --no-header --no-annotate --no-emit-options

.PHONY: example app test format lock

example: $(CORE)
	"$(BIN)/whywrong" mark --example --out marked

app: $(CORE)
	"$(BIN)/whywrong" serve

test: $(DEV) $(AXE)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	OMP_NUM_THREADS=1 "$(BIN)/pytest" --numprocesses auto --maxprocesses 4 --dist loadfile

format: $(DEV)
	"$(BIN)/ruff" check --fix-only .
	"$(BIN)/ruff" format .

# Run after changing the dependencies in pyproject.toml. Versions that still fit are kept.
# A build's own label, such as +cpu, is dropped, so that the lock installs on any platform.
# So is whywrong itself, which one extra names to bring in another.
lock: | .venv/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet pip-tools
	$(COMPILE) --extra $(EXTRAS) --output-file requirements-dev.lock pyproject.toml
	"$(BIN)/python" -c "import pathlib, re; p = pathlib.Path('requirements-dev.lock'); p.write_text(re.sub(r'(?m)[+]\w+|^whywrong.*\n', '', p.read_text()))"
	$(COMPILE) --extra calculus --build-deps-for editable --constraint requirements-dev.lock --output-file requirements.lock pyproject.toml

$(CORE): requirements.lock pyproject.toml | .venv/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --requirement requirements.lock
	"$(BIN)/python" -m pip install --quiet --no-deps --no-build-isolation --editable .
	echo installed > $@

$(DEV): requirements-dev.lock $(CORE)
	"$(BIN)/python" -m pip install --quiet --requirement requirements-dev.lock
	echo installed > $@

$(AXE): tests/app/package.json
	npm install --prefix tests/app --no-audit --no-fund --no-package-lock --ignore-scripts
	touch $@

.venv/pyvenv.cfg:
	$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Python 3.11 or later is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
