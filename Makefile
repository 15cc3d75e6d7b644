# Each target first installs what it needs; see platform/setup.sh. Everything is built in build/.
JOBS ?= $(shell env -u OMP_NUM_THREADS nproc)
SETUP = platform/setup.sh
CTEST = ctest --output-on-failure --no-tests=error -j $(JOBS) --test-dir
VENV = build/venv/bin
C_FILES = $(shell git ls-files '*.c' '*.h' '*.cu' '*.cuh' '*.cpp')

# $(call build,PRESET[,TARGET])
build = cmake --preset $(1) --log-level=NOTICE >/dev/null && \
	cmake --build build/$(1) -j $(JOBS) $(if $(2),--target $(2)) -- --no-print-directory

.PHONY: demo test test-c test-sanitizers test-python test-full gpu-check bench fuzz lint doc clean \
	gpu-check-c test-build venv

demo:
	$(SETUP) build
	$(call build,release,demo)
	build/release/doc/examples/demo

test: test-c test-sanitizers test-python

test-build:
	$(SETUP) build test lal
	$(call build,test)

test-c: test-build
	$(CTEST) build/test -LE compute-sanitizer

test-sanitizers:
	$(SETUP) build
	$(call build,asan) && $(CTEST) build/asan
	$(call build,tsan) && $(CTEST) build/tsan

venv:
	$(SETUP) build test
	python3 -m venv build/venv
	$(VENV)/pip install -q -C build-dir=build/wheel -C cmake.define.PHENOMRT_WERROR=ON \
		-C cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON '.[test,lint]'

test-python: venv
	$(VENV)/pytest

test-full: test
	$(SETUP) cross
	$(VENV)/pytest -m slow
	PHENOMRT_SLOW_TESTS=1 $(CTEST) build/test -R filter_resources -LE 'sanitizer|valgrind'
	$(foreach preset,clang clang-cuda arm,$(call build,$(preset)) && $(CTEST) build/$(preset) -LE 'sanitizer|valgrind' &&) true

gpu-check: gpu-check-c venv
	PHENOMRT_REQUIRE_GPU=1 $(VENV)/pytest -m gpu

gpu-check-c: test-build
	PHENOMRT_REQUIRE_GPU=1 $(CTEST) build/test -L 'cuda|sweep'
	PHENOMRT_REQUIRE_GPU=1 $(CTEST) build/test -L compute-sanitizer

bench: test-build venv
	@test -x build/test/test/bench/bench_single || { echo "make bench needs LALSimulation"; exit 1; }
	for each in build/test/test/*/bench_*; do OMP_NUM_THREADS=1 $$each || exit; done
	$(VENV)/python test/bench/table

fuzz:
	$(SETUP) build cross
	$(call build,fuzz,fuzz)
	cd build/fuzz && test/fuzz -max_total_time=600 -max_len=3200 -verbosity=0 -print_final_stats=1

lint: test-build venv
	$(SETUP) lint
	clang-format --dry-run --Werror $(C_FILES)
	test/tidy.sh $(JOBS)
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy

doc:
	$(SETUP) doc
	mkdir -p build && doxygen doc/Doxyfile
	@echo "The manual is build/html/index.html"

clean:
	rm -rf build
