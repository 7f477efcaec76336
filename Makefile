VERSION := 0.1.0
SHELL := bash
.SHELLFLAGS := -euo pipefail -c

# Linters and generators are built once per version, outside the checkout.
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/joey-tools
GOLANGCI := $(TOOLS)/golangci-lint-v2.15.0/golangci-lint
SQLC := $(TOOLS)/sqlc-v1.31.1/sqlc
NODE_MODULES := web/node_modules/.package-lock.json
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X joey/internal/cli.version=$(VERSION)'
GENERATED := internal/store/db docs web/src/api/schema.gen.ts web/dist
SCRIPTS := .ci/run .ci/install-system-packages termux/build-deb termux/install.sh termux/start.sh termux/boot.sh termux/uninstall.sh

.PHONY: build run test lint fresh test-go test-web generate format dist bench system-packages
.NOTPARALLEL:

build:
	$(BUILD) -o bin/joey ./cmd/joey

run: build
	exec bin/joey serve --mock

test: lint fresh test-web test-go

lint: system-packages $(GOLANGCI) $(NODE_MODULES)
	go mod tidy -diff
	go vet ./...
	GOOS=android GOARCH=arm64 CGO_ENABLED=0 go vet ./cmd/joey
	$(GOLANGCI) run ./...
	shellcheck $(SCRIPTS)
	/usr/bin/python3 -m flake8 --max-line-length 120 internal/tools/python
	/usr/bin/python3 -m mypy --strict --cache-dir /dev/null internal/tools/python
	cd web && npm run --silent check

# Fails if generating changes anything, and leaves the fresh files in place.
fresh:
	sums() { find $(GENERATED) -type f -print0 | sort -z | xargs -0 sha256sum; }; \
	before=$$(sums); $(MAKE) --no-print-directory generate; \
	diff <(echo "$$before") <(sums) || { echo 'Generated files were stale. Commit the new ones.' >&2; exit 1; }

test-go: system-packages
	CGO_ENABLED=1 go test -race -count=1 ./...

test-web: system-packages build $(NODE_MODULES)
	cd web && npm run --silent test && npm run --silent e2e

generate: $(SQLC) $(NODE_MODULES)
	cd internal/store && $(SQLC) generate
	CGO_ENABLED=0 go run ./docs/generate docs
	cd web && npm run --silent types && npm run --silent build

format: $(GOLANGCI) $(NODE_MODULES)
	$(GOLANGCI) fmt ./...
	cd web && npm run --silent format

dist:
	rm -rf dist
	GOOS=android GOARCH=arm64 $(BUILD) -o dist/joey-android-arm64 ./cmd/joey
	GOOS=linux GOARCH=arm64 $(BUILD) -o dist/joey-linux-arm64 ./cmd/joey
	GOOS=linux GOARCH=amd64 $(BUILD) -o dist/joey-linux-amd64 ./cmd/joey
	termux/build-deb $(VERSION) dist/joey-android-arm64 dist
	cp termux/install.sh termux/uninstall.sh dist
	cd dist && sha256sum joey* *.sh > SHA256SUMS

# PEER is the path of a PicoClaw binary to compare with. ONLY picks rows by a regular expression.
bench: build $(NODE_MODULES)
	go run ./smoke/bench -joey bin/joey $(if $(PEER),-peer '$(PEER)') $(if $(ONLY),-only '$(ONLY)') $(if $(LOCOMO),-locomo '$(LOCOMO)')
	$(if $(ONLY),,cd web && npm run --silent bench)

system-packages:
	.ci/install-system-packages

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/$(subst -v,@v,$(notdir $(@D)))

$(SQLC):
	GOBIN=$(@D) CGO_ENABLED=0 go install github.com/sqlc-dev/sqlc/cmd/$(subst -v,@v,$(notdir $(@D)))

$(NODE_MODULES): web/package-lock.json
	cd web && npm ci --no-audit --no-fund
