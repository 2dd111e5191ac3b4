# carryover needs Go and a C compiler. `make help` lists the targets.
TAGS := sqlite_fts5
BIN := build/carryover
VERSION := $(shell awk 'NR == 1 { print $$2 }' bin/release.txt)
DATA := ../shared/data

.PHONY: help build demo test e2e lint bench bench-recall bench-sync bench-value histories soak fuzz clean

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## build build/carryover
	go build -tags $(TAGS) -ldflags "-X main.version=$(VERSION)" -o $(BIN) ./src/cmd/carryover

demo: build ## learn a playbook from the sample sessions and a recorded answer, and tell it
	@scripts/demo.sh $(BIN)

test: ## run the tests
	go test -tags $(TAGS) -count 1 ./...

e2e: ## run the tests that drive other programs; first: . .ci/tools
	go test -tags $(TAGS),e2e -count 1 -timeout 30m ./...

lint: ## run go vet, golangci-lint and, on the viewer's JavaScript, Biome
	go vet -tags $(TAGS),e2e ./...
	golangci-lint run ./...
	biome ci --error-on-warnings

bench: ## time hooks and import; ARGS=-help lists the options
	@go run -tags $(TAGS) ./src/bench/speed $(ARGS)

bench-recall: build ## measure search on the public data in DATA; ARGS=-help lists the options
	go run -tags $(TAGS) ./src/bench/recall -bin $(BIN) -data $(DATA) $(ARGS)

bench-sync: ## time sync through a folder and PostgreSQL; first: . .ci/tools
	@go run -tags $(TAGS) ./src/bench/speed -parts sync $(ARGS)

bench-value: build ## replay real histories in DATA, and score what Claude is told; ARGS=-help lists the options
	@go run ./src/bench/value -bin $(BIN) -data $(DATA) $(ARGS)

HISTORIES ?= 10000
histories: ## try HISTORIES random histories of four machines that sync
	go test -tags $(TAGS) -count 1 -timeout 0 -run AnyHistory ./src/internal/sync -sync.seeds $(HISTORIES)

KILLS ?= 1000
SEED ?= 1
soak: ## kill KILLS processes at random moments, and run 32 sessions at once
	go test -tags $(TAGS) -count 1 -timeout 30m -v -run '^TestSoak' ./src/tests ./src/internal/store/sqlite -soak.kills $(KILLS) -soak.seed $(SEED)

# A count, because Go 1.26 can report the end of a duration as a failure (golang/go#75804).
FUZZTIME ?= 50000x
fuzz: ## run every fuzz target for FUZZTIME
	@set -e; grep -ro --include '*_test.go' '^func Fuzz[A-Za-z]*' src | sed 's|/[^/]*:func | |' | while read -r package target; do \
		echo "$$package $$target"; \
		go test -tags $(TAGS) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s "./$$package"; \
	done

clean: ## remove what was built
	rm -rf build dist
