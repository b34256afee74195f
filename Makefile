GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := $(CURDIR)/.bin/golangci-lint-$(GOLANGCI_LINT_VERSION)
EVAL_OUT ?= eval-out
AREA ?= ...
COUNT ?= 3
BENCHTIME ?= 200ms
FUZZTIME ?= 30s

.PHONY: demo test lint cover bench eval soak fuzz

demo:
	go run ./examples/receipt

test:
	go test -race $(TESTFLAGS) ./...

lint: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run ./...
	cd bench && $(GOLANGCI_LINT) run ./...

$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/.bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv .bin/golangci-lint $@

# Fails under 90% of the statements outside examples/.
cover:
	go test -coverprofile=coverage.out -coverpkg=$$(go list ./... | grep -v /examples/ | paste -sd, -) ./... >/dev/null
	go tool cover -func=coverage.out | awk '/^total:/ { print "coverage:", $$3; ok = $$3 + 0 >= 90 } END { exit !ok }'

# Whole rounds are repeated, so that a slow spell hits all contenders alike.
bench:
	cd bench && rm -f results.txt && for round in $$(seq $(COUNT)); do \
		echo "round $$round of $(COUNT)"; \
		go test -p 1 -run '^$$' -bench . -benchtime $(BENCHTIME) -timeout 1h ./$(AREA) >>results.txt || { tail -n 40 results.txt; exit 1; }; \
	done && go run ./cmd/summary <results.txt

eval:
	EVAL_OUT='$(EVAL_OUT)' go run ./examples/eval

soak:
	go test -count=1 -timeout 30m -v ./internal/soak -full

fuzz:
	for pkg in $$(go list ./...); do for target in $$(go test -list '^Fuzz' $$pkg | grep '^Fuzz'); do \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$pkg || exit 1; \
	done; done
