PYTHON ?= python3
TORCH := torch==2.13.0
BIN := .venv/bin
# PyPI's torch for Linux brings gigabytes of CUDA. Use a CPU build that pip already knows of, or else PyTorch's.
CPU_INDEX := https://download.pytorch.org/whl/cpu

.PHONY: demo test benchmarks

demo: .venv/.product
	@$(BIN)/lexbridge demo

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

benchmarks: .venv/.benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

.venv/.torch:
	$(PYTHON) -m venv .venv
ifeq ($(shell uname -s),Linux)
	$(BIN)/pip install -q '$(TORCH)+cpu' 2>/dev/null || $(BIN)/pip install -q '$(TORCH)' --index-url $(CPU_INDEX)
else
	$(BIN)/pip install -q '$(TORCH)'
endif
	@touch $@

.venv/.product: pyproject.toml .venv/.torch
	$(BIN)/pip install -q -e .
	@touch $@

.venv/.dev .venv/.benchmarks: .venv/.%: pyproject.toml .venv/.torch
	$(BIN)/pip install -q -e '.[$*]'
	@touch $@
