import pytest

from team_creator.profile.commands import generators

GO = {"go.mod": "module example.com/shop\n", "main.go": "package main\n"}
DIRECTIVE = {"store/store.go": "package store\n\n//go:generate stringer -type Kind\n"}
GO_GENERATE = {"Makefile": "generate:\n\tgo generate ./...\n"}
GOOSE = '{0}:\n\t@echo "Usage: make {0} name=x"\n\tgoose -dir db create ${{name}} {1}\n'


def build_documented_task(name, body):
    return GO | {"Makefile": f"{name}:\n\t{body}\n", "AGENTS.md": f"```sh\nmake {name}\n```\n"}


def build_drizzle_project(schema):
    manifest = {"scripts": {"db:generate": "drizzle-kit generate"}, "devDependencies": {"drizzle-kit": "1"}}
    files = {"package.json": manifest, "drizzle.config.ts": f"export default {{schema: {schema}, out: './sql'}}"}
    return files | dict.fromkeys(["db/tables.ts", "db/views.ts", "forms/schema.ts"], "")


CASES = {
    "go generate without a directive": (GO | GO_GENERATE, []),
    "go generate with a directive": (GO | GO_GENERATE | DIRECTIVE, ["codegen!: make generate"]),
    "go mod tidy": (build_documented_task("tidy", "go mod tidy"), []),
    "task named after its tool": (build_documented_task("wire", "wire ./... && shop fix"), ["codegen!: make wire"]),
    "bootstrap task": (build_documented_task("setup", "wire ./..."), []),
    "generator before another program": (build_documented_task("run-shop", "wire ./... && shop"), []),
    "generator that migrates": (build_documented_task("gen", "goose up && wire ./..."), []),
    "task in a missing directory": (
        GO | {"Taskfile.yml": "tasks:\n  generate:\n    dir: sdk\n    cmds: [wire]\n"},
        [],
    ),
    "unknown tool that applies migrations": (build_documented_task("migrate", "shop up"), ["migrate: make migrate"]),
    "unknown tool that creates a migration": (build_documented_task("migrate", "shop create"), []),
    "revision with a trailing option": (
        {"mise.toml": '[tasks.migrate]\nrun = "alembic --config db/a.ini revision --autogenerate -m"\n', "a.py": ""},
        ['migrate!: mise run migrate "<message>"'],
    ),
    "variable in a usage message": (
        GO | {"Makefile": GOOSE.format("migration-go", "go") + GOOSE.format("migration-sql", "sql")},
        ["migrate!: make migration-sql name=<name>"],
    ),
    "undocumented variable": (GO | {"Makefile": "migration:\n\tgoose create ${name} sql\n"}, []),
    "flutter_rust_bridge": (
        {"pubspec.yaml": "name: a", "lib/a.dart": "", "flutter_rust_bridge.yaml": "dart_output: lib/rust"},
        ["codegen!: flutter_rust_bridge_codegen generate"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_review_generators_keeps_only_accurate_commands(detect_lines, files, expected):
    assert detect_lines(files, "codegen", "migrate") == expected


@pytest.mark.parametrize(("limit", "is_found"), [(1, False), (2, True)])
def test_go_directive_search_is_limited(detect_lines, monkeypatch, limit, is_found):
    monkeypatch.setattr(generators, "MAX_SEARCHED_GO_FILES", limit)
    assert bool(detect_lines(GO | GO_GENERATE | DIRECTIVE, "codegen")) == is_found


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ("'./db'", ("/db/**",)),
        ("['db/tables.ts', 'db/views.ts']", ("/db/tables.ts", "/db/views.ts")),
        ("'db/index.ts'", ("/db/**",)),
        ("path", ()),
    ],
)
def test_drizzle_triggers_come_from_configuration(detect_commands, schema, expected):
    (command,) = [command for command in detect_commands(build_drizzle_project(schema)) if command.kind == "migrate"]
    assert (command.run, command.label, command.triggers) == ("npm run db:generate", "New migration", expected)


@pytest.mark.parametrize("is_restricted", [False, True])
def test_restricted_django_command_has_remark_and_no_triggers(detect_commands, is_restricted):
    files = {"requirements.txt": "django", "manage.py": "", "shop/models.py": ""}
    files["shop/management/commands/makemigrations.py"] = "raise CommandError()" * is_restricted
    (command,) = [command for command in detect_commands(files) if command.label == "New migration"]
    assert (bool(command.remark), bool(command.triggers)) == (is_restricted, not is_restricted)
