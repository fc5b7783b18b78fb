"""A command's side effect comes from its expanded body. Nothing here is executed."""

import pytest

from team_creator.profile.commands.find import find_commands
from team_creator.profile.commands.select import select_checks
from team_creator.profile.packages.find import find_packages
from team_creator.render.templating import render_template
from team_creator.schemas.config import CommandConfig
from tests.profile.commands.projects import GO, build_node_project, build_python_project
from tests.support import scan_files

PROJECT = build_python_project("pytest", "ruff", "mypy") | {"docs/index.md": ""}
LARAVEL = {
    "composer.json": {"require-dev": {"phpunit/phpunit": "^11"}},
    "artisan": "",
    "phpunit.xml": '<phpunit><!-- <env name="DB_DATABASE" value=":memory:"/> --></phpunit>',
    "tests/UserTest.php": "<?php class UserTest { use RefreshDatabase; }",
}
CONFTEST = "from m.db import engine\n\ndef db():\n    yield\n    Session(engine).execute(delete(User))\n"


def build_makefile_case(text, files=None):
    return "make test", {"Makefile": text} | (files or {})


def build_recipe_case(line, files=None):
    return build_makefile_case(f"test:\n\t{line}\n\tpytest\n", files)


def build_script_case(text, files=None):
    return build_recipe_case("./scripts/test.sh", {"scripts/test.sh": f"#!/bin/bash\n{text}\n"} | (files or {}))


def build_workspace_case(last_script, files=None):
    members = {
        f"apps/a{index:02}/package.json": {"name": f"a{index}", "scripts": {"test": "jest"}} for index in range(20)
    }
    members["apps/z/package.json"] = {"name": "z", "scripts": last_script}
    return "npx turbo run test", build_node_project(workspaces=["apps/*"]) | members | (files or {})


CASES = {
    "destroys-data": {
        "prerequisite": build_makefile_case("test: db\n\tpytest\ndb:\n\tdropdb shop\n"),
        "glob include": build_makefile_case("include mk/*.mk\ntest: db\n", {"mk/a.mk": "db:\n\tflyway clean\n"}),
        "include by variable": build_makefile_case(
            "D := mk\n-include $(D)/a.mk\ntest: db\n", {"mk/a.mk": "db:\n\tdropdb a\n"}
        ),
        "make -C": build_recipe_case("$(MAKE) -C db all", {"db/Makefile": "all:\n\talembic downgrade base\n"}),
        "make -f": build_recipe_case("$(MAKE) -f db.mk test", {"db.mk": "test:\n\tredis-cli FLUSHALL\n"}),
        "define and call": build_makefile_case("define run\n\t$(1) shop\nendef\ntest:\n\t$(call run,dropdb)\n"),
        "pattern rule": build_makefile_case("test: db-shop\ndb-%:\n\tdropdb $*\n"),
        "pattern rule by recursion": build_makefile_case("test:\n\t$(MAKE) shop-db\n%-db:\n\tdropdb $*\n"),
        "loop over directories": build_recipe_case(
            "for d in db; do $(MAKE) -C $$d a; done", {"db/Makefile": "a:\n\tdropdb a"}
        ),
        "data directory": build_recipe_case("rm -rf pgdata/"),
        "Compose from a variable": build_recipe_case("$(COMPOSE) down -v"),
        "subprocess of a script": build_recipe_case("python a.py", {"a.py": "subprocess.run(['dropdb', 'shop'])"}),
        "built-in Rake prerequisite": ("rake test", {"Rakefile": "task test: 'db:reset' do\n  sh 'rspec'\nend\n"}),
        "stamp file": build_makefile_case("test: .db-ready\n.db-ready:\n\tsqlx database reset -y\n"),
        "double-colon rule": build_makefile_case("test::\n\tdropdb shop\ntest::\n\tpytest\n"),
        "shell function of make": build_recipe_case("echo $(shell dropdb shop)"),
        "foreach": build_recipe_case("$(foreach name,a b,dropdb $(name);)"),
        "container": build_recipe_case("docker compose exec -T db dropdb shop"),
        "task in a container": build_makefile_case("test:\n\tdocker run --rm app make db\ndb:\n\tdropdb shop\n"),
        "volumes": build_recipe_case("docker compose down -v"),
        "database file": build_recipe_case("rm -f db.sqlite3"),
        "SQL file": build_recipe_case("psql -f db/a.sql", {"db/a.sql": "DROP TABLE users;"}),
        "SQL by redirection": build_recipe_case("mysql shop < db/a.sql", {"db/a.sql": "TRUNCATE TABLE users;"}),
        "SQL by pipe": build_recipe_case("echo 'DROP DATABASE shop' | psql"),
        "here-document": build_script_case("psql <<SQL\nDROP SCHEMA public CASCADE;\nSQL"),
        "sourced file": build_script_case(". scripts/a.sh", {"scripts/a.sh": "dropdb shop\n"}),
        "sourced function": build_script_case(
            'source "$(dirname "$0")/a.sh"\nf', {"scripts/a.sh": "f() { dropdb a; }\n"}
        ),
        "sourced variable": build_script_case(". scripts/a.sh\n$PREPARE", {"scripts/a.sh": 'PREPARE="dropdb shop"\n'}),
        "function that runs its arguments": build_script_case('retry() { "$@"; }\nretry flyway clean'),
        "eval": build_script_case('eval "dropdb shop"'),
        "bash -ec": build_recipe_case("bash -ec 'dropdb shop'"),
        "pre script": ("npm test", build_node_project({"pretest": "prisma migrate reset --force", "test": "jest"})),
        "last of many workspace members": build_workspace_case({"test": "knex migrate:rollback --all"}),
        "turbo dependency": build_workspace_case(
            {"db": "dropdb shop"}, {"turbo.json": {"tasks": {"test": {"dependsOn": ["^db"]}}}}
        ),
        "just import": ("just test", {"justfile": "import 'a.just'\ntest: db\n", "a.just": "db:\n  dropdb shop\n"}),
        "just module": ("just test", {"justfile": "mod db\ntest: db::all\n", "db.just": "all:\n  dropdb shop\n"}),
        "Taskfile include": (
            "task test",
            {"Taskfile.yml": "includes: {db: a.yml}\ntasks: {test: {deps: ['db:a']}}", "a.yml": "tasks: {a: dropdb a}"},
        ),
        "Taskfile defer": ("task test", {"Taskfile.yml": "tasks: {test: {cmds: [{defer: dropdb shop}, pytest]}}"}),
        "tox commands_pre": ("tox", {"tox.ini": "[testenv]\ncommands_pre = dropdb shop\ncommands = pytest\n"}),
        "Laravel without a test database": ("vendor/bin/phpunit", LARAVEL),
        "pytest fixture": ("pytest", {"tests/conftest.py": CONFTEST}),
        "Laravel through artisan": ("php artisan test", LARAVEL),
    },
    "discards-work": {
        "git checkout": build_recipe_case("git checkout ."),
        "git stash": build_recipe_case("git stash -u"),
        "trap": build_script_case("trap 'git clean -fd' EXIT"),
        "function in a trap": build_script_case("undo() { git reset --hard; }\ntrap undo EXIT"),
        "post script": ("npm test", build_node_project({"test": "jest", "posttest": "git restore ."})),
    },
    "rewrites-files": {
        "tracked directory": build_recipe_case("rm -rf docs"),
        "tracked glob": build_recipe_case("cd docs && rm *.md"),
        "find -delete": build_recipe_case("find . -name '*.md' -delete"),
        "sed through xargs": build_recipe_case("git ls-files | xargs sed -i s/a/b/"),
        "redirection": build_recipe_case("python -m m > docs/index.md"),
        "appending redirection": build_script_case("date >> docs/index.md"),
        "path from the git root": build_script_case('ROOT=$(git rev-parse --show-toplevel)\nrm -rf "$ROOT/m"'),
        "sed -i": build_recipe_case("sed -i s/a/b/ m/a.py"),
        "copy over local settings": build_recipe_case("cp .env.example .env"),
        "appended make variable": build_makefile_case("F = -q\nF += --fix\ntest:\n\truff check $(F)\n"),
        "conditional make variable": build_makefile_case(
            "ifdef CI\nF = -q\nelse\nF = --fix\nendif\ntest:\n\truff check $(F)\n"
        ),
        "variable of a recursive make": build_makefile_case("test:\n\t$(MAKE) a F=-w\na:\n\tgofmt $(F) .\n"),
        "target-specific variable": build_makefile_case("test: F = -w\ntest: a\na:\n\tgofmt $(F) .\n"),
        "exported make variable": build_makefile_case("export UPDATE_SNAPSHOTS = 1\ntest:\n\tpytest\n"),
        "conditional shell variable": build_script_case('if [ -z "$CI" ]; then F=--fix; fi\nruff check $F'),
        "shell array": build_script_case('flags=(-q)\nflags+=(--fix)\nruff check "${flags[@]}"'),
        "positional parameter": build_script_case("bash scripts/a.sh -w", {"scripts/a.sh": "gofmt $1 .\n"}),
        "script with an added flag": ("npm test", build_node_project({"test": "npm run unit -- -u", "unit": "jest"})),
        "just parameter": ("just test", {"justfile": "test: (a '-w')\na flag='':\n  gofmt {{flag}} .\n"}),
        "Taskfile variable": ("task a", {"Taskfile.yml": "vars: {F: -w}\ntasks: {a: 'gofmt {{.F}} .'}"}),
        "ruff.toml": ("ruff check", {"ruff.toml": "fix = true\n"}),
        "ruff in pyproject.toml": (
            "uv run ruff check",
            build_python_project("ruff", extra="[tool.ruff]\nfix = true\n"),
        ),
        "extended ruff settings": ("ruff check", {".ruff.toml": 'extend = "a.toml"\n', "a.toml": "fix = true\n"}),
        "pytest addopts": ("pytest", {"pytest.ini": "[pytest]\naddopts = -q\n  --snapshot-update\n"}),
        ".rubocop": ("rubocop", {".rubocop": "--autocorrect\n"}),
        "golangci-lint": ("golangci-lint run", {".golangci.yml": "issues:\n  fix: true\n"}),
        "pre-commit hook": ("pre-commit run", {".pre-commit-config.yaml": "repos: [{hooks: [{id: black}]}]"}),
    },
    "ships": {"push": build_recipe_case("git push origin main"), "script": build_script_case("twine upload dist/*")},
    "none": {
        "build output": build_recipe_case("rm -rf dist .coverage *.egg-info && cd build && rm -rf *"),
        "caches": build_recipe_case("find . -name '*.pyc' -delete"),
        "untracked output": build_recipe_case("mypy m > report.txt 2>&1"),
        "text": build_recipe_case("echo 'run git clean or dropdb shop'"),
        "opt-in make variable": build_makefile_case("ifdef FIX\nF += --fix\nendif\ntest:\n\truff check $(F)\n"),
        "unused sourced function": build_script_case(". scripts/a.sh", {"scripts/a.sh": "f() { dropdb shop; }\n"}),
        "cancelled setting": ("ruff check --no-fix", {"ruff.toml": "fix = true\n"}),
        "commented setting": ("ruff check", {"ruff.toml": "# fix = true\n"}),
        "another tool's setting": (
            "ruff check",
            build_python_project("ruff", extra="[tool.ruff]\n[tool.other]\nfix = true\n"),
        ),
        "checking hook": ("pre-commit run mypy", {".pre-commit-config.yaml": "repos: [{hooks: [{id: mypy}]}]"}),
        "pytest with a test database": ("pytest", {"conftest.py": f"os.environ['DB'] = 'a'\n{CONFTEST}"}),
        "Laravel with a test database": ("vendor/bin/phpunit", LARAVEL | {".env.testing": "DB_DATABASE=testing\n"}),
    },
}


@pytest.mark.parametrize(
    ("run", "files", "expected"),
    [pytest.param(*case, effect, id=name) for effect, cases in CASES.items() for name, case in cases.items()],
)
def test_side_effect_is_detected_from_task_body(detect_commands, run, files, expected):
    commands = detect_commands(PROJECT | files, [CommandConfig(kind="docs", run=run)])
    assert [(item.side_effect, item.writes) for item in commands if item.kind == "docs"] == [
        (expected, expected != "none")
    ]


CHECKS = {
    "configured fix": (
        PROJECT | {"ruff.toml": "fix = true\n", "Makefile": "lint:\n\truff check m\n"},
        "lint",
        ["uv run ruff check --no-fix m"],
    ),
    "unsafe fixes": (
        build_node_project({"lint": "biome check --write --unsafe ./"}, ["@biomejs/biome"]),
        "lint",
        ["npx biome check ./"],
    ),
    "formatter before tests": (
        GO | {"Makefile": "test:\n\tgo fmt ./...\n\tgo test ./...\n"},
        "test",
        ["go test ./..."],
    ),
    "reset before tests": (
        build_node_project({"test": "dropdb a && mocha spec"}, ["mocha"]),
        "test",
        ["npx mocha spec"],
    ),
    "tests that need their task's database": (
        build_node_project({"test": "dropdb a && DATABASE_URL=a mocha spec"}, ["mocha"]),
        "test",
        [],
    ),
    "Laravel": (LARAVEL, "test", []),
}


@pytest.mark.parametrize(("files", "kind", "expected"), CHECKS.values(), ids=CHECKS.keys())
def test_select_checks_returns_read_only_subcommand_of_task(detect_commands, files, kind, expected):
    assert [check.run for check in select_checks(detect_commands(files)) if check.kind == kind] == expected


@pytest.mark.parametrize(("files", "expected"), [({}, "none"), ({"dist/a.js": ""}, "rewrites-files")])
def test_build_with_tracked_output_is_classified_as_rewriting_files(detect_commands, files, expected):
    commands = detect_commands(build_node_project({"build": "node bundle.js"}) | files)
    assert [command.side_effect for command in commands if command.kind == "build"] == [expected]


def test_snapshot_update_is_not_the_test_command(detect_lines):
    files = build_node_project({"test": "vitest run", "test:update": "vitest run --update"}) | {
        "AGENTS.md": "`npm run test:update`"
    }
    assert detect_lines(files, "test") == ["test: npm test"]


def test_rendered_command_names_its_side_effect(detect_commands):
    commands = detect_commands(
        build_node_project({"lint": "biome check --write --unsafe", "format": "prettier --write ."})
    )
    rows = [[command] for command in commands if command.kind in ("lint", "format")]
    template = '{% import "parts/lines.j2" as lines %}{{ lines.commands({".": rows}, false, false, 9) }}'
    assert render_template("test", {"test": template}, rows=rows).splitlines() == [
        "- Lint: `npm run lint` (rewrites files; applies unsafe fixes); format: `npm run format`",
    ]


def test_command_effects_list_checks_and_side_effects(tmp_path):
    files = {"Makefile": "unit:\n\tpytest\nwheel:\n\tuv build\ndb:\n\tdropdb a\n", "ruff.toml": "fix = true\n"}
    repo = scan_files(tmp_path, PROJECT | files | {"scripts/clean.sh": "git clean -fd\n"})
    effects = find_commands(repo, find_packages(repo), ())[1]
    assert [(item.runner, item.name, item.side_effect, item.is_check, item.override) for item in effects] == [
        ("tool", "ruff", "rewrites-files", False, "--no-fix"),
        ("make", "unit", "none", True, ""),
        ("make", "db", "destroys-data", False, ""),
        ("make", "", "none", True, ""),
        ("script", "scripts/clean.sh", "discards-work", False, ""),
    ]


def test_rendered_check_does_not_assert_rewrite(detect_commands):
    workflow = "on: pull_request\njobs:\n  a:\n    steps:\n      - run: ./check_sql.sh\n"
    script = "#!/bin/sh\nsqldiff > a.sql\n"
    commands = detect_commands({".github/workflows/ci.yml": workflow, "check_sql.sh": script, "a.sql": ""})
    template = '{% import "parts/lines.j2" as lines %}{{ lines.commands({".": rows}, false, false, 9) }}'
    assert "`./check_sql.sh` (may rewrite files)" in render_template("test", {"test": template}, rows=[list(commands)])
