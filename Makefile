# Each target sets up .venv with what it needs. README.md gives the plain pip lines.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# Each worker starts on a stretch of files of its own, so that few fixtures and kernels are made twice.
PYTEST := $(BIN)/python -m pytest -n auto --dist worksteal
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
TWO_GAMES = --games 2 --jobs 1 --out "$$(mktemp -d)" >/dev/null

.PHONY: demo demo-games compile test test-slow test-all test-bounds test-lowest test-browsers test-frameworks lint lint-js reference docs notebooks results benchmark release

# The demo compiles its kernels on one core. Meanwhile another makes what it needs last.
demo: $(VENV)/has-core
	@$(MAKE) --no-print-directory --jobs=2 demo-games $(VENV)/is-warm

demo-games:
	$(BIN)/spite tournament random greedy easy casual medium lookahead hard learned montecarlo:worlds=8 --games 100

# Fills the cache with the kernels that most tests need. Otherwise every worker compiles them at the same time.
compile: $(VENV)/has-core
	$(BIN)/spite tournament random greedy lookahead learned expert $(TWO_GAMES)

test: $(VENV)/has-test
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/has-dev .ci/js/node_modules
	$(PYTEST) -m slow --ignore tests/test_smoke.py

test-all: $(VENV)/has-dev .ci/js/node_modules
	$(PYTEST) --ignore tests/test_smoke.py --durations 20

# Kernels do not check their indexes, so those tests run once more on a build that does.
test-bounds: $(VENV)/has-test
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest -m "not slow" tests/engine/test_against_oracle.py tests/search \
		tests/authors/test_contract.py tests/envs/test_batch.py -k "not ladder and not weights_order"

# The oldest versions that pyproject.toml allows, in an environment of their own.
test-lowest: $(VENV)/has-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable . "pytest>=8"
	.venv-lowest/bin/python -m pytest tests/test_smoke.py

# The table in Firefox and WebKit. Each skips without its driver, geckodriver or WebKitWebDriver.
test-browsers: $(VENV)/has-test
	xvfb-run $(BIN)/python -m pytest tests/table/test_other_browsers.py

# PyTorch is large, so it gets an environment of its own. On Linux, TORCH can name a CPU build.
TORCH ?= torch
test-frameworks:
	$(PYTHON) -m venv .venv-frameworks
	.venv-frameworks/bin/python -m pip install --quiet "$(TORCH)" sb3-contrib onnxscript pytest \
		--editable ".[gymnasium,onnx]"
	.venv-frameworks/bin/python -m pytest tests/envs/test_frameworks.py

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python docs/site/reference.py --check

lint-js: .ci/js/node_modules
	npm --prefix .ci/js run lint

# docs/commands.md and docs/api.md, from the parser and the docstrings.
reference: $(VENV)/has-test
	$(BIN)/python docs/site/reference.py

# The manual as a site, in build/site/index.html. Any warning fails it.
docs: $(VENV)/has-docs
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --conf-dir docs/site . build/site

notebooks: $(VENV)/has-notebooks
	$(BIN)/jupyter lab notebooks

results: $(VENV)/has-core
	$(BIN)/python experiments/make_results.py

benchmark: $(VENV)/has-core
	$(BIN)/python benchmarks/performance.py $(SECTIONS)

release: $(VENV)/has-test
	$(BIN)/python tests/released/record.py $(NAME) $(TABLE)

.ci/js/node_modules: .ci/js/package.json
	npm --prefix .ci/js install --silent
	@touch $@

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-core: pyproject.toml | $(VENV)/pyvenv.cfg
	$(PIP) --no-compile --editable .
	@echo > $@

# The game loop, and the libraries' bytecode. pip would spend half its time on that, and on their tests too.
$(VENV)/is-warm: $(VENV)/has-core
	@$(BIN)/spite tournament greedy greedy $(TWO_GAMES) 2>&1
	@$(BIN)/python -m compileall -qq -x '[/\\]tests[/\\]' $(VENV) spite || true
	@echo > $@

$(VENV)/has-%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(PIP) --editable ".[$*]"
	@echo > $@
