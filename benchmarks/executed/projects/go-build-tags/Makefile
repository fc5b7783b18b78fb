TAGS ?= integration

.PHONY: build test lint fmt

build:
	go build -o bin/shortlink ./cmd/shortlink

test:
	go test -tags $(TAGS) ./...

lint:
	go vet -tags $(TAGS) ./...

fmt:
	gofmt -w .
