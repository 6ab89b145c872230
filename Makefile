# A thin front for setup.sh and the CMake presets.
# SETUP=no leaves packages to you. JOBS sets how many compilers run at once.
SETUP ?= yes
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

setup = $(if $(filter no,$(SETUP)),@true,./setup.sh $(1))

.NOTPARALLEL:
.PHONY: build demo demo-serve bench test test-engines sanitize sanitize-threads fuzz package lint format docs clean

build:
	$(call setup,build)
	cmake --preset release -DBUILD_TESTING=OFF
	cmake --build --preset release -j $(JOBS)

demo: build
	build/bin/asap plan docs/examples/checkout.yaml

demo-serve: build
	$(call setup,demo)
	test/engines/serve/demo.sh

bench: build
	cmake --build --preset release -j $(JOBS) --target asap-serve-scale
	test/bench/run.sh

test:
	$(call setup,test)
	cmake --preset release -DBUILD_TESTING=ON
	cmake --build --preset release -j $(JOBS)
	ctest --preset release -j $(JOBS)

test-engines: build
	SETUP=$(SETUP) test/engines/run.sh

sanitize:
	$(call setup,sanitize)
	cmake --preset sanitize
	cmake --build --preset sanitize -j $(JOBS)
	ctest --preset sanitize -j $(JOBS)

sanitize-threads:
	$(call setup,sanitize)
	cmake --preset threads
	cmake --build --preset threads -j $(JOBS)
	ctest --preset threads

fuzz:
	$(call setup,sanitize)
	cmake --preset fuzz
	cmake --build --preset fuzz -j $(JOBS)
	test/fuzz/run.sh

package: build
	$(call setup,package)
	cd build && cpack

# clang-tidy needs the generated headers, and so a build.
lint:
	$(call setup,lint)
	cmake --preset release -DBUILD_TESTING=ON
	cmake --build --preset release -j $(JOBS)
	JOBS=$(JOBS) .ci/lint

format:
	git ls-files -co --exclude-standard '*.cpp' '*.c' '*.h' | xargs clang-format-22 -i

# Rewrites the generated parts of the manual. Needs `make test`'s build.
docs: export PATH := $(CURDIR)/build/bin:/usr/lib/llvm-22/bin:$(PATH)
docs:
	test/docs/Inputs/reference.py /usr/lib/llvm-22/include
	ASAP_UPDATE_DOCS=1 build/bin/PromQLTest --gtest_brief=1
	test/docs/Inputs/transcripts.py
	test/docs/Inputs/screenshot.sh

clean:
	rm -rf build
