.PHONY: build test lint fmt generate deploy

build:
	go build ./...

test:
	go test -race ./...

lint:
	golangci-lint run

fmt:
	gofmt -w .

generate:
	sqlc generate

deploy:
	./scripts/deploy.sh
