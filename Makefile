VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
export VERSION

.PHONY: build demo demo-thinking test lint dist bench check-slurm
.NOTPARALLEL:

build:
	CGO_ENABLED=0 go build -ldflags "-X main.version=$(VERSION)" -o bin/ ./cmd/rulediff

demo: build
	@.ci/with-model sh -c 'exec bin/rulediff run --host "$$RULEDIFF_TEST_HOST" --model "$$RULEDIFF_TEST_MODEL" \
		--fixtures spec --fixtures quick --rule default-to-refusal --rule balanced --seeds 3 --option num_predict=128'

# The first run downloads 6.2 GB and builds SmolLM3-3B from it, so this is no part of test.
demo-thinking: build
	@RULEDIFF_MODEL=smollm3:3b .ci/with-model sh -c 'exec bin/rulediff run --host "$$RULEDIFF_TEST_HOST" --model "$$RULEDIFF_TEST_MODEL" \
		--vary think=on,off --fixtures spec --rule default-to-refusal --seeds 1 --option num_predict=1024'

# A real model needs the processor to itself, so its tests run in a step of their own.
test: lint
	.ci/with-tools go test -race -timeout 30m -skip '^TestReal' ./...
	.ci/with-tools .ci/with-model go test -race -timeout 30m -count 1 -p 1 -run '^TestReal' ./...
	.ci/with-model .ci/check-install

lint:
	.ci/with-tools .ci/lint

dist:
	.ci/dist dist $(TARGETS)

bench:
	.ci/with-model go test -timeout 2h -p 1 -run '^$$' -bench '$(or $(BENCH),.)' -benchmem ./...

# Needs root and Slurm, so it is no part of test.
check-slurm: build
	.ci/check-slurm
