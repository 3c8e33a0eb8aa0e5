# Every target sets up what it needs, given a C compiler, make and Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
# true makes warnings errors, which `make lint` does in any case.
WERROR ?= false
BUILD := build/dev
STAGE := $(abspath $(BUILD))/stage
DEMO_BUILD := build/demo
BENCH_BUILD := build/bench
export PATH := $(abspath $(VENV))/bin:$(PATH)

C_FILES = $(shell find libc10lite py examples tests bench -regex '.*\.\(c\|h\|cu\|cuh\|cpp\)')
NO_GPUS := -Dcuda=disabled -Drocm=disabled
JOBS = $(shell nproc)

.PHONY: build test test-rocm demo demo-search parity parity-core bench ulp lint format sanitize test-arm test-gpu gpu-wheels clean
.PHONY: fuzz coverage sanitize-python wheel test-pip test-packaging test-musl test-free-threaded abi abi-baseline

# A stamp stands for a file of requirements that has been installed.
define INSTALL_REQUIREMENTS
"$(VENV)/bin/pip" install --quiet -r $<
touch "$@"
endef

$(VENV)/build.stamp: requirements-build.txt
	test -x "$(VENV)/bin/pip" || $(PYTHON) -m venv "$(VENV)"
	$(INSTALL_REQUIREMENTS)

$(VENV)/dev.stamp: requirements-dev.txt | $(VENV)/build.stamp
	$(INSTALL_REQUIREMENTS)

$(VENV)/lint.stamp $(VENV)/parity.stamp $(VENV)/bench.stamp: $(VENV)/%.stamp: requirements-%.txt | $(VENV)/dev.stamp
	$(INSTALL_REQUIREMENTS)

TRANSFORMERS = $(abspath $(VENV))/transformers

$(VENV)/transformers.stamp: requirements-transformers.txt | $(VENV)/dev.stamp
	"$(VENV)/bin/pip" install --quiet --upgrade --target "$(TRANSFORMERS)" -r $<
	touch "$@"

LIBRARIES = $(abspath $(VENV))/libraries

# Their dependencies, of which PyTorch is one, are in .venv and in the folder above.
$(VENV)/libraries.stamp: requirements-libraries.txt | $(VENV)/dev.stamp
	"$(VENV)/bin/pip" install --quiet --upgrade --no-deps --target "$(LIBRARIES)" -r $<
	touch "$@"

$(VENV)/char_model.stamp $(VENV)/semantic_search.stamp: $(VENV)/%.stamp: examples/%/requirements.txt | $(VENV)/build.stamp
	$(INSTALL_REQUIREMENTS)

# The options of a build that installs itself, with the Python package, into its own folder `stage`.
STAGED = -Dpython=true --prefix="$(abspath $(@D))/stage" --libdir=lib \
    -Dpython.platlibdir=python -Dpython.purelibdir=python -Dpython.bytecompile=-1

# Compiles what changed in the build folder $1, and installs it there.
define COMPILE_AND_STAGE
meson compile -C $1
meson install -C $1 --no-rebuild --only-changed --quiet
endef

# nvcc takes minutes for each architecture, and the kernels are the same for all.
$(BUILD)/build.ninja: | $(VENV)/dev.stamp
	meson setup $(BUILD) -Dtests=true -Dcuda-archs=80 -Dwerror=$(WERROR) $(STAGED)

# Afterwards, PYTHONPATH=build/dev/stage/python has the package.
build: $(BUILD)/build.ninja | $(VENV)/dev.stamp
	$(call COMPILE_AND_STAGE,$(BUILD))

# With MESON_OPTIONS=-Dcuda=enabled, a missing nvcc is an error and not a skip.
test: $(BUILD)/build.ninja | $(VENV)/dev.stamp
	$(if $(MESON_OPTIONS),meson configure $(BUILD) $(MESON_OPTIONS))
	meson test -C $(BUILD) --print-errorlogs
	@$(BUILD)/tests/c_tests --instruction-sets

# Needs hipcc. From then on, that build has the ROCm module too.
test-rocm: build
	meson configure $(BUILD) -Drocm=enabled
	$(call COMPILE_AND_STAGE,$(BUILD))
	meson test -C $(BUILD) --suite rocm --print-errorlogs
	python tests/run_pytest.py $(BUILD) --numprocesses=2 tests/py/device/test_rocm_module.py

# Runs the tests of the binding on a free-threaded Python.
test-free-threaded: build
	tests/run_free_threaded.sh

# Only what the examples need on this machine, so that the first run is quick.
$(DEMO_BUILD)/build.ninja: | $(VENV)/build.stamp
	meson setup $(@D) -Dexamples=true -Dinstruction-sets=native $(NO_GPUS) -Dmpi=disabled $(STAGED)

DEMO_PYTHON = PYTHONPATH="$(abspath $(DEMO_BUILD))/stage/python" python
CHECKPOINT ?= build/char_model.safetensors
STORY_OPENING := --prompt "Once there was a lighthouse" --temperature 0.5

# TEXT is a file to learn from. TRAIN and GENERATE take options for the two programs.
demo: $(DEMO_BUILD)/build.ninja $(VENV)/char_model.stamp
	$(call COMPILE_AND_STAGE,$(DEMO_BUILD))
	@echo "== Training, in Python"
	$(DEMO_PYTHON) examples/char_model/train.py \
	    "$(or $(TEXT),examples/char_model/lighthouse.txt)" --checkpoint "$(CHECKPOINT)" $(TRAIN)
	@echo "== Writing, in C"
	$(DEMO_BUILD)/examples/generate "$(CHECKPOINT)" --finish-sentence $(if $(TEXT),,$(STORY_OPENING)) $(GENERATE)

SEARCH := examples/semantic_search
SEARCH_TEXT = $(or $(TEXT),$(SEARCH)/sample.txt)
QUERY ?= "How do I keep bread fresh?" "My laptop will not turn on"

demo-search: $(DEMO_BUILD)/build.ninja $(VENV)/semantic_search.stamp
	$(call COMPILE_AND_STAGE,$(DEMO_BUILD))
	@echo "== Python"
	$(DEMO_PYTHON) $(SEARCH)/search.py "$(SEARCH_TEXT)" $(QUERY)
	@echo "== C"
	$(DEMO_BUILD)/examples/search "$$($(DEMO_PYTHON) $(SEARCH)/search.py --print-model-folder)" \
	    "$(SEARCH_TEXT)" $(QUERY)

# Holds the ops against PyTorch's: its own samples, then larger sizes, layers and exported models.
parity-core: build $(VENV)/parity.stamp $(VENV)/transformers.stamp
	PYTHONPATH="$(STAGE)/python" python tests/parity/run.py --jobs $(JOBS)
	PYTHONPATH="$(STAGE)/python:tests/parity:$(TRANSFORMERS)" python -m pytest -q -n $(JOBS) tests/parity

parity: parity-core
	PYTHONPATH="$(STAGE)/python" python tests/parity/run.py --jobs $(JOBS) --derivatives
	PYTHONPATH="$(STAGE)/python" python tests/parity/run.py --jobs $(JOBS) --precision

# The library as it is released: without the checks of invariants that come with the tests.
$(BENCH_BUILD)/build.ninja: | $(VENV)/build.stamp
	meson setup $(@D) -Dbenchmarks=true -Dexamples=true $(NO_GPUS) $(STAGED)

# BENCH takes a filter and options, as in BENCH="'gelu, 1M' --threads 1".
bench: $(BENCH_BUILD)/build.ninja $(VENV)/parity.stamp $(addprefix $(VENV)/,transformers.stamp libraries.stamp bench.stamp)
	$(call COMPILE_AND_STAGE,$(BENCH_BUILD))
	PYTHONPATH="$(abspath $(BENCH_BUILD))/stage/python:$(TRANSFORMERS):$(LIBRARIES)" \
	    python bench/run.py --build $(BENCH_BUILD) $(BENCH)

# Every float32 input of each math function, in a few minutes. ULP takes options and names.
ulp: $(BENCH_BUILD)/build.ninja
	meson compile -C $(BENCH_BUILD) ulp
	$(BENCH_BUILD)/bench/ulp $(ULP)

# Other builds of the tests, with warnings as errors.
SETUP_asan = -Db_sanitize=address,undefined -Doptimization=1 -Dc_args=-g1 -Dcpp_args=-g1 -Db_lundef=false $(STAGED) $(MESON_OPTIONS)
SETUP_coverage = -Dcuda=disabled -Db_coverage=true -Doptimization=g -Dwerror=false $(STAGED)
# Threads share the work alike on every instruction set, so one is enough.
SETUP_tsan := -Dcuda=disabled -Db_sanitize=thread -Dinstruction-sets=native -Doptimization=1 -Dc_args=-g1 -Db_lundef=false
SETUP_arm := --cross-file tests/aarch64.ini
SETUP_musl := --native-file tests/musl.ini -Doptimization=1 $(NO_GPUS)

build/%/build.ninja: | $(VENV)/dev.stamp
	meson setup $(@D) -Dtests=true -Dwerror=true $(SETUP_$*)

# Older sanitizers cannot start under the address randomisation of newer kernels.
NO_ASLR = $(shell setarch -R true 2>/dev/null && echo 'setarch -R')

sanitize: build/asan/build.ninja build/tsan/build.ninja
	$(NO_ASLR) meson test -C build/asan --suite c --suite cuda --print-errorlogs
	$(NO_ASLR) meson test -C build/tsan --suite c --no-suite repetitive --print-errorlogs

# PYTEST takes options and paths.
sanitize-python: build/asan/build.ninja
	$(NO_ASLR) tests/run_sanitized_python.sh $(PYTEST)

coverage: build/coverage/build.ninja
	tests/run_coverage.sh

# Needs clang. FUZZ takes options and the names of targets.
fuzz: $(VENV)/dev.stamp
	$(NO_ASLR) tests/fuzz/run.sh $(FUZZ)

# Needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
test-arm: build/arm/build.ninja
	meson test -C build/arm --suite c --print-errorlogs

MUSL_LAPACK = $(abspath $(VENV))/musl

$(VENV)/musl.stamp: requirements-dev.txt | $(VENV)/dev.stamp
	"$(VENV)/bin/pip" install --quiet --upgrade --target "$(MUSL_LAPACK)" --only-binary :all: \
	    --platform musllinux_1_2_$(shell uname -m) $(shell grep ^scipy-openblas32 $<)
	touch "$@"

# Needs Debian's musl-tools.
test-musl: build/musl/build.ninja $(VENV)/musl.stamp
	C10LITE_LAPACK="$(MUSL_LAPACK)/scipy_openblas32/lib/libscipy_openblas.so" \
	    meson test -C build/musl --suite c --print-errorlogs

# For a machine with a GPU. If that has neither a network nor cffi, bring it the result of gpu-wheels.
test-gpu:
	tests/cuda/run_on_gpu.sh

gpu-wheels: $(VENV)/dev.stamp
	for version in 3.11 3.12 3.13 3.14; do \
	    pip download --quiet --only-binary :all: --python-version $$version --dest build/wheels cffi; \
	done

# An sdist of the last commit, a manylinux wheel built from that, and the stand-in's wheel. The modules
# for GPUs and MPI need their vendors' libraries, so only a build from source has them.
# With no patcher, auditwheel only chooses the tag, and fails where it would copy a library in.
wheel: $(VENV)/dev.stamp
	rm -rf dist
	python -m build $(addprefix --config-setting=setup-args=,$(NO_GPUS) -Dmpi=disabled $(MESON_OPTIONS))
	auditwheel repair --patcher none --wheel-dir dist dist/*-linux_*.whl
	rm dist/*-linux_*.whl
	python -m build --wheel --outdir dist/standin py/standin

STRICT_OPTIONS = -Dwerror=true $(MESON_OPTIONS)

# Installs that wheel into a new environment, and runs the demo, an exported program and libraries on
# the stand-in there, with two models that it downloads.
test-pip:
	$(MAKE) --no-print-directory wheel MESON_OPTIONS="$(STRICT_OPTIONS)"
	python -m pytest -q tests/packaging -k wheel --cc="$(CC)"

PYTHONS ?= python3.11 python3.13
WHEEL_CC ?= gcc
SOURCE_CC ?= clang

# Four builds: the wheel, run on each of PYTHONS, and by SOURCE_CC a pip install from the sdist and one
# from git, on the last of them, and a meson subproject. PYTEST takes options.
test-packaging:
	CC="$(WHEEL_CC)" $(MAKE) --no-print-directory wheel MESON_OPTIONS="$(STRICT_OPTIONS)"
	python -m pytest -q tests/packaging $(addprefix --python=,$(PYTHONS)) --cc="$(SOURCE_CC)" \
	    $(addprefix --meson-option=,$(STRICT_OPTIONS)) $(PYTEST)

# Both need Debian's abigail-tools. The first fails on any change but an addition.
abi: build
	tests/abi/check.sh

abi-baseline: build
	tests/abi/check.sh --write

lint: $(BUILD)/build.ninja $(VENV)/lint.stamp
	meson configure $(BUILD) -Dwerror=true >/dev/null
	$(MAKE) --no-print-directory build
	ruff check
	ruff format --check
	MYPYPATH="$(STAGE)/python" mypy -p c10lite
	MYPYPATH="$(STAGE)/python" mypy py/standin/torch
	MYPYPATH="$(STAGE)/python" mypy libc10lite/codegen examples bench py/backend
	@echo clang-format; clang-format --dry-run --Werror $(C_FILES)
	python tests/run_clang_tidy.py $(BUILD) --jobs $(JOBS)

format: $(VENV)/lint.stamp
	ruff check --quiet --select I --fix
	ruff format --quiet
	@clang-format -i $(C_FILES)

clean:
	rm -rf build
