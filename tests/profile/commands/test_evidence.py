"""Commands that a repository's CI, configuration or files contradict, narrow or qualify."""

import pytest

from team_creator.profile.commands.unsupported import MAX_NEW_PACKAGE_FILES
from tests.support import profile_files


def make_workflow(*steps, paths=""):
    lines = "".join(f"      - {step if step.startswith('{') else 'run: ' + step}\n" for step in steps)
    return {".github/workflows/ci.yml": f"on:\n  pull_request:\n    paths: [{paths}]\njobs:\n  a:\n    steps:\n{lines}"}


def make_hooks(protocol):
    return {
        "a.py": "",
        ".pre-commit-config.yaml": f"repos: [{{repo: '{protocol}://github.com/a/b', hooks: [{{id: c}}]}}]",
    }


def make_package(directory="", **scripts):
    return {f"{directory}package.json": {"name": "shop", "scripts": scripts}, f"{directory}src/a.ts": ""}


GO = {"go.mod": "module a\n", "a.go": "package a\n", "a_test.go": "package a\n"}
VITEST = {"package.json": {"devDependencies": {"vitest": "4"}}, "a/m.test.ts": "", "a/m.ts": ""}
MAGE = GO | {
    "magefile.go": 'func (Check) Vet() error {\n\treturn sh.RunV("go", "vet", "./...")\n}\n'
    "func (Test) Unit(ctx context.Context) {\n\trunTests()\n}\nfunc (Test) Filter(name string) {\n\trunTests()\n}\n",
    "CONTRIBUTING.md": "Run `mage check:vet`.",
}
ESLINT = {"package.json": {"devDependencies": {"eslint": "9"}}, "a.js": "", "CONTRIBUTING.md": "Run `npx eslint .`."}
LARAVEL = {"composer.json": {"require": {"laravel/framework": "12"}}, "artisan": "", "tests/ATest.php": ""}
GOLANGCI = GO | {".golangci.yml": ""}
CUSTOM = GOLANGCI | {".custom-gcl.yml": ""}
CREDO = {
    "mix.exs": 'defmodule A do\n  defp deps, do: [{:credo, "~> 1.0"}]\nend\n',
    "lib/a.ex": "",
    ".formatter.exs": "",
}
DART = {
    "pubspec.yaml": "name: a\nworkspace: [app]\n",
    "app/pubspec.yaml": "name: app\nresolution: workspace\n",
    "app/lib/a.dart": "",
}
WORKSPACE = {
    "Cargo.toml": '[package]\nname = "a"\n[workspace]\nmembers = ["b"]\n',
    "src/lib.rs": "",
    "b/Cargo.toml": '[package]\nname = "b"\n',
    "b/src/lib.rs": "",
    "CONTRIBUTING.md": "```sh\ncargo test\n```\n",
}
TASKFILE = GO | {"Taskfile.yml": "tasks:\n  lint:\n    dir: guides\n    cmd: go vet ./...\n"}
RAILS = {"Gemfile": "gem 'rails'\n", "bin/rails": "", "app/a.rb": "", ".rspec": "", "spec/a_spec.rb": ""}
LIBRARY = make_workflow("npm run build", "npm test") | {
    "package.json": {"name": "shop", "main": "./dist/a.js", "scripts": {"build": "tsup", "test": "jest"}},
    "src/a.ts": "",
}
PLAYWRIGHT = make_package(e2e="playwright test") | {"e2e/a.spec.ts": ""}
COMPOSE = PLAYWRIGHT | {"compose.yml": "services:\n  web: {}\n"}
COMPOSE |= make_workflow("docker compose up -d", "npm run e2e")
WEB = GO | make_package("web/", test="jest") | {"web/a.test.ts": ""} | make_workflow("make all")
NEW_PACKAGE = make_package("web/", test="jest") | {f"web/{index}.ts": "" for index in range(1, MAX_NEW_PACKAGE_FILES)}
PYTHON = {"pyproject.toml": '[project]\nname = "a"\n', "a.py": "", "tests/test_a.py": ""}
MIXED = GO | PYTHON | make_workflow("go test ./...") | {"pytest.ini": ""}
EXTRAS = '[project]\nname = "a"\n[project.optional-dependencies]\nchecks = ["pytest"]\n[tool.pytest]\n'
SUBPROJECT = {
    "pyproject.toml": "[build-system]\nrequires = []\n[tool.pytest]\n",
    "core/pyproject.toml": EXTRAS,
    "core/a.py": "",
    "requirements-dev.txt": "pytest\n",
    "tests/test_a.py": "",
    "CONTRIBUTING.md": "```sh\npip install -e './core[checks]'\n```\n",
}
FEATURES = {
    "Cargo.toml": '[workspace]\nmembers = ["b"]\n',
    "b/src/lib.rs": '#[cfg(feature = "ai")]\npub mod ai;\n',
    "b/src/ai/mod.rs": "",
}
NESTED_GO = GO | {"api/go.mod": "module b\n", "api/a.go": "package b\n", "api/a_test.go": "package b\n"}
NESTED_GO |= {
    "Makefile": "test: test-api\n\tgo fmt ./...\n\tA=1 go test -run $(X) ./...\ntest-api:\n\tcd api; go test\n"
}
SOLUTION = {
    "All.slnx": '<Solution><Project Path="web/web.csproj"/><Project Path="app/app.csproj"/></Solution>',
    "Web.slnf": {"solution": {"path": "All.slnx", "projects": ["web\\web.csproj"]}},
    **{f"{name}/{name}.csproj": "<Project/>" for name in ("web", "app")},
    **{f"{name}/A.cs": "" for name in ("web", "app")},
}
FILTERED = SOLUTION | make_workflow("dotnet build Web.slnf")
TURBO = {"package.json": {"workspaces": ["*"], "scripts": {"build": "turbo build"}}} | make_package("mobile/")
TURBO |= {path: content for name in "abcde" for path, content in make_package(f"{name}/", build="tsup").items()}

# The files, a text in `kind: run (remark) @cwd scope`, and whether a command has it.
CASES = {
    "stock linter": (GOLANGCI, "lint: golangci-lint run", True),
    "linter with plugins": (CUSTOM, "golangci-lint", False),
    "linter with plugins in a task": (CUSTOM | {"Makefile": "lint:\n\tgolangci-lint run\n"}, "make lint", True),
    "default linter, CI only tests": (CREDO | make_workflow("mix test"), "mix credo", True),
    "default linter that CI omits": (CREDO | make_workflow("mix dialyzer"), "mix credo", False),
    "conventional formatter that CI omits": (CREDO | make_workflow("mix dialyzer"), "mix format", True),
    "formatter without CI": (DART, "dart format .", True),
    "formatter that CI limits": (
        DART | make_workflow("{run: dart format lib, working-directory: app}"), "dart format .", False,
    ),
    "vendored package": (GO | {"cargokit/pubspec.yaml": "name: a\n", "cargokit/lib/a.dart": ""}, "dart", False),
    "package with tests": (NEW_PACKAGE | {"web/b.ts": "", "web/a.test.ts": ""}, "npm test", True),
    "new package without tests": (NEW_PACKAGE, "npm test", True),
    "package without tests": (NEW_PACKAGE | {"web/SpeedTest.vue": ""}, "npm test", False),
    "variadic last flag": (make_package(test="jest --testMatch=a"), "test-one: npx jest <file>", True),
    "other last flag": (make_package(test="jest --silent"), "test-one: npm test -- <file>", True),
    "workspace in CI": (WORKSPACE | make_workflow("cargo insta test --workspace"), "cargo test --workspace", True),
    "root package in CI": (WORKSPACE | make_workflow("cargo test"), "cargo test --workspace", False),
    "feature of another suite": (
        WORKSPACE | {".cargo/config.toml": '[alias]\nintegration-test = "test --features slow"\n'}, "slow", False,
    ),
    "disabled module": (
        FEATURES | {"b/Cargo.toml": '[package]\nname = "b"\n'}, "cargo test --features ai <test> () @b b/src/ai", True,
    ),
    "half of the sources": (MIXED, "pytest", True),
    "secondary language": (MIXED | {"b.go": "package a\n"}, "pytest", False),
    "default feature": (
        FEATURES | {"b/Cargo.toml": '[package]\nname = "b"\n[features]\ndefault = ["all"]\nall = ["ai"]\n'},
        "--features", False,
    ),
    "lint task that also tests": (GO | {"Makefile": "code-check:\n\tgo vet\n\tgo test\n"}, "lint: make", False),
    "link check": ({"Makefile": "docs-links:\n\tsphinx-build docs out\n", "docs/conf.py": ""}, "docs-links", False),
    "runner configured in one member": (VITEST | {"a/vite.config.ts": ""}, "vitest", True),
    "runner configured in members": (VITEST | {"a/vite.config.ts": "", "b/vitest.config.ts": ""}, "vitest", False),
    "directory of the clone": (
        {"pyproject.toml": "[project]\nname = 'a'\ndependencies = ['pytest']\n", "a/m.py": ""}
        | {"CONTRIBUTING.md": "```sh\ncd a\npytest\n```\n"},
        "@a", False,
    ),
    "Mage target": (MAGE, "lint: mage check:vet", True),
    "Mage target with a parameter": (MAGE, "test:filter", False),
    "documented Mage target": (MAGE | {"AGENTS.md": "Run `mage test:unit`."}, "test: mage test:unit", True),
    "command that does not work": (GO | {"AGENTS.md": "Plain `go test` does not work."}, "go test", False),
    "command that works elsewhere": (GO | {"AGENTS.md": "`go test` does not work on Windows."}, "go test", True),
    "prohibited task of a package": (
        make_package("web/", test="jest", **{"test:a": "jest a"}) | {"AGENTS.md": "Never run `npm run test`."},
        "test: npm", False,
    ),
    "exception for a formatter": (
        make_package(format="prettier -w .")
        | {"AGENTS.md": "Run `npm run format`. In a rebase, do not run `npm run format`."},
        "limits when", False,
    ),
    "root's runner in a member's README": (
        {"package.json": {"workspaces": ["a"], "devDependencies": {"vitest": "4"}}, "a/package.json": {"name": "a"}}
        | {"a/m.test.ts": "", "a/README.md": "# Tests\n```sh\nnpx vitest run\n```\n"},
        "@a", False,
    ),
    "format task beside a fixing one": (make_package(format="x", **{"format:fix": "x"}), "run format ()", False),
    "script behind a package script": (
        make_package(build="x y z ./build.sh && ./build.sh") | {"build.sh": "next build\n"}, "bash build.sh", False,
    ),
    "test loader": (
        make_package(test="NODE_OPTIONS=--import=./a.js node --test a/*.js") | {"a/m.test.js": ""}, "test-one", False,
    ),
    "models directory without code": (
        {"manage.py": "", "requirements.txt": "django", "a/models.py": "", "b/models/m.txt": ""},
        "b/models", False,
    ),
    "version query": (GO | {"Makefile": "lint:\n\tgo fmt --version\n\tgo vet ./...\n"}, "format: make", False),
    "script in a container": (
        {"Makefile": "ci:\n\tdocker compose run app bin/test -x\n", "bin/test": "#!/bin/sh\npytest\n", "a.py": ""},
        "bash bin/test", False,
    ),
    "ESLint configuration in the root": (ESLINT | {"eslint.config.js": ""}, "eslint", True),
    "ESLint configuration elsewhere": (ESLINT | {"config/eslint.config.js": ""}, "eslint", False),
    "requirements with hashes": (
        {"requirements.txt": "-r a.txt\n", "a.txt": "flask==3 --hash=sha256:0\n", "test_a.py": "", "pytest.ini": ""},
        "requirements.txt pytest", False,
    ),
    "hooks over HTTPS": (make_hooks("https"), "pre-commit run", True),
    "hooks over the git protocol": (make_hooks("git"), "pre-commit run", False),
    "test of migrations": (
        {"manage.py": "", "Makefile": "test-migrations:\n\tpython manage.py migrate\n"}, "migrate: make", False,
    ),
    "Laravel migration in CI": (LARAVEL | make_workflow("php artisan migrate", "php artisan test"), "setup", False),
    "Laravel migration of the test database": (
        LARAVEL | make_workflow("php artisan migrate --env=testing", "php artisan test"), "setup", True,
    ),
    "refactoring tool": ({"composer.json": {"scripts": {"rector": "rector"}}, "a.php": ""}, "format: composer", False),
    "task in an existing directory": (TASKFILE | {"guides/a.go": "package b\n"}, "task lint", True),
    "task in a deleted directory": (TASKFILE, "task lint", False),
    "build task in Ruby": (RAILS | {"Rakefile": "task :build do\n  run_checks\nend\n"}, "rake build", False),
    "build task that only tests": (GO | {"Makefile": "build:\n\tpack\n\tgo test ./...\n"}, "make build", False),
    "build task that also tests": (GO | {"Makefile": "build:\n\tgo build\n\tgo test\n"}, "make build", True),
    "format step of a generator": (GO | {"Makefile": "api-fmt:\n\tswag fmt\n\tgo fmt ./api\n"}, "api-fmt", False),
    "compiler that emits files": (make_package(**{"tsc:build": "tsc"}), "typecheck: npm run", False),
    "single test in another directory": (
        make_package("web/") | {"web/a.spec.ts": "", "web/playwright.config.ts": "baseURL"}
        | {"Makefile": "e2e:\n\tcd web && npx playwright test\n"},
        "<file> (needs the application running) @web", True,
    ),
    "members that build": (TURBO, "build: npm run build () @. a b c d e", True),
    "schema load": (
        RAILS | make_workflow("RAILS_ENV=test bin/rails db:schema:load db:migrate", "bundle exec rspec"),
        "setup: RAILS_ENV=test bin/rails db:schema:load", True,
    ),
    "step after a destructive step": (
        RAILS | make_workflow("bin/rails db:schema:load db:migrate", "bundle exec rspec"), "setup", False,
    ),
    "tests of the sources": (LIBRARY | {"test/a.test.ts": 'import a from "../src/a"'}, "setup", False),
    "tests of the build": (
        LIBRARY | {"test/a.test.ts": 'import a from "../src/a"\nimport b from "shop"'}, "setup: npm run build", True,
    ),
    "service of a labelled suite": (COMPOSE, "setup", False),
    "remark on a labelled suite": (COMPOSE, "needs the set-up in `.github/workflows/ci.yml`", True),
    "suite without a server": (PLAYWRIGHT | {"playwright.config.ts": "baseURL"}, "application running", True),
    "suite with a server": (PLAYWRIGHT | {"playwright.config.ts": "baseURL webServer"}, "application running", False),
    "package named for a suite": (
        GO | make_package("e2e_tests/", test="jest") | {"e2e_tests/a.test.ts": ""}, "test-one: npm test", False,
    ),
    "variable of a wrapper task": (WEB | {"Makefile": "all:\n\tcd web && EXE=a npm test\n"}, "CI sets `EXE`", True),
    "incidental variable": (WEB | {"Makefile": "all:\n\tcd web && CI=true npm test\n"}, "CI sets", False),
    "narrow suite": (NESTED_GO, "make test-api (only `api/`)", True),
    "excluded suite": (
        PYTHON
        | {"pytest.ini": "[pytest]\nnorecursedirs = tests/labs\n", "tests/labs/test_b.py": "", "a/labs/b.py": ""}
        | {"Makefile": "test:\n\tpytest\ntest-labs:\n\tpytest tests/labs\n"}
        | make_workflow("make test-labs", paths="'a/labs/**'"),
        "@. tests/labs a/labs", True,
    ),
    "directory that pyright ignores": (
        PYTHON
        | {"pyrightconfig.json": {"include": ["src"], "ignore": ["src/b/"]}, "src/a/a.py": "", "src/b/b.py": ""}
        | make_workflow("pyright --level error"),
        "typecheck: pyright () @. src/a\n", True,
    ),
    "solution": (SOLUTION, "dotnet restore All.slnx", True),
    "restore beside a solution filter": (FILTERED, "dotnet restore", False),
    "scope of a solution filter": (FILTERED, "dotnet build Web.slnf () @. web\n", True),
    "project with an extra": (
        PYTHON | {"pyproject.toml": "[build-system]\n" + EXTRAS, "CONTRIBUTING.md": "```sh\npip install -e .\n```\n"},
        "install: pip install -e '.[checks]' (", True,
    ),
    "root without a project": (SUBPROJECT, "install: pip install -e './core[checks]' (", True),
    "package that the root installs": (SUBPROJECT, "pip install -e . () @core", False),
    "two lockfiles": (
        PYTHON | {"uv.lock": "", "poetry.lock": ""} | make_workflow("poetry run pytest"), "poetry run pytest", True,
    ),
    "opam separator": (
        {"dune-project": "", "a.opam": "", "a.ml": ""} | make_workflow("opam exec -- dune build"),
        "opam exec -- dune build", True,
    ),
    "check that runs a formatter": (
        GO | {"check.sh": "#!/bin/sh\nfind $COPY | xargs gofmt -w\n"} | make_workflow("./check.sh"), "check: ", False,
    ),
}  # fmt: skip


@pytest.mark.parametrize(("files", "text", "is_expected"), CASES.values(), ids=CASES)
def test_command_follows_repository_evidence(detect_commands, files, text, is_expected):
    lines = "".join(
        f"{command.kind}: {command.run} ({command.remark}) @{command.cwd} {' '.join(command.scope)}\n"
        for command in detect_commands(files)
    )
    assert (text in lines) == is_expected, lines


def test_nested_suite_is_no_alternative_to_main_suite(detect_commands):
    assert [command.alternatives for command in detect_commands(NESTED_GO) if command.run == "make test"] == [()]


def test_api_documentation_has_no_docs_domain(detect_commands):
    commands = detect_commands(make_package(docs="typedoc"))
    assert [(command.label, command.domains) for command in commands if command.kind == "docs"] == [
        ("Reference docs", ())
    ]


def test_task_name_gives_language_of_unknown_program(tmp_path):
    commands = profile_files(
        tmp_path,
        {"Makefile": "lint-php:\n\tunknown-linter\n", "CONTRIBUTING.md": "```sh\nmake lint-php\n```", "a.php": ""},
    ).commands
    assert [(command.run, command.languages[0]) for command in commands] == [("make lint-php", "PHP")]


def test_generator_trigger_is_the_file_that_it_names(detect_commands):
    files = {"Makefile": "proto:\n\tprotoc --go_out=. a.proto\n", "a.proto": "", "b/b.proto": "", **GO}
    assert [command.triggers for command in detect_commands(files) if command.kind == "codegen"] == [("/a.proto",)]
