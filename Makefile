# Every target sets up what it needs, given a C compiler, make and Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BUILD := build/dev
STAGE := $(abspath $(BUILD))/stage
export PATH := $(abspath $(VENV))/bin:$(PATH)

C_FILES = $(shell git ls-files '*.c' '*.h')

.PHONY: build test demo lint format sanitize test-arm clean

$(VENV)/dev.stamp: requirements-dev.txt
	test -x "$(VENV)/bin/pip" || $(PYTHON) -m venv "$(VENV)"
	"$(VENV)/bin/pip" install --quiet -r $<
	touch "$@"

$(VENV)/lint.stamp: requirements-lint.txt | $(VENV)/dev.stamp
	"$(VENV)/bin/pip" install --quiet -r $<
	touch "$@"

$(BUILD)/build.ninja: | $(VENV)/dev.stamp
	meson setup $(BUILD) -Dpython=true -Dtests=true --prefix="$(STAGE)" --libdir=lib \
	    -Dpython.platlibdir=python -Dpython.purelibdir=python -Dpython.bytecompile=-1

# Afterwards, PYTHONPATH=build/dev/stage/python has the package.
build: $(BUILD)/build.ninja | $(VENV)/dev.stamp
	meson compile -C $(BUILD)
	meson install -C $(BUILD) --no-rebuild --only-changed --quiet

test: $(BUILD)/build.ninja | $(VENV)/dev.stamp
	meson test -C $(BUILD) --print-errorlogs

format: $(VENV)/lint.stamp
	ruff check --quiet --select I --fix
	ruff format --quiet
	@clang-format -i $(C_FILES)

clean:
	rm -rf build
