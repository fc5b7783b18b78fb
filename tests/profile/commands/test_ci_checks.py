"""The `check` commands that CI requires of a pull request."""

import pytest

from team_creator.profile.commands.ci_checks import MAX_CHECKS, MAX_PATH_FILTERS
from team_creator.profile.commands.select import MAX_CI_CHECKS, select_commands
from team_creator.scan.file_set import FileSet
from tests.profile.commands.projects import GO, build_python_project, build_workflow
from tests.support import profile_files

PROJECT = GO | {"scripts/check-headers.sh": "./headers\n", "scripts/docs.py": "", "docs/a.md": ""}
DJANGO = build_python_project("django") | {"manage.py": "", "m/models.py": ""}
HEADERS = "run: bash scripts/check-headers.sh"


def build_triggered_workflow(trigger, *steps):
    return {path: text.replace("on: push", f"on: {trigger}") for path, text in build_workflow(*steps).items()}


CASES = {
    "script named as a check": (build_workflow(HEADERS), ["check: bash scripts/check-headers.sh"]),
    "check flag": (build_workflow("run: python scripts/docs.py --check"), ["check: python scripts/docs.py --check"]),
    "known tool": (build_workflow("run: go mod tidy -diff"), ["check: go mod tidy -diff"]),
    "generator before a diff": (build_workflow("run: go mod tidy && git diff --exit-code"), ["check!: go mod tidy"]),
    "unresolved flag of a known tool": (
        build_workflow("run: go mod tidy -diff -go=${{ env.GO }}"),
        ["check: go mod tidy -diff"],
    ),
    "Gradle goal": (
        build_workflow("run: ./gradlew :app:checkBadging") | {"gradlew": "", "build.gradle": ""},
        ["check: ./gradlew :app:checkBadging"],
    ),
    "generator without a diff": (build_workflow("run: go mod tidy"), []),
    "the lint command": (build_workflow("run: go vet ./..."), []),
    "tool that only CI installs": (build_workflow("run: codespell"), []),
    "unresolved expression": (build_workflow(HEADERS + " ${{ github.sha }}"), []),
    "untracked operand": (build_workflow(HEADERS + " ./binary"), []),
    "needs an artifact": (build_workflow("uses: actions/download-artifact@v4", HEADERS), []),
    "allowed to fail": (build_workflow("{" + HEADERS + ", continue-on-error: true}"), []),
    "after merging only": (build_triggered_workflow("{push: {branches: [main]}}", HEADERS), []),
    "destructive": (build_workflow(HEADERS) | {"scripts/check-headers.sh": "git reset --hard\n"}, []),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_check_commands_are_detected_from_ci_workflows(detect_lines, files, expected):
    assert detect_lines(PROJECT | files, "check") == expected


@pytest.mark.parametrize(("count", "expected"), [(MAX_PATH_FILTERS, ("/docs/**/*.md",)), (MAX_PATH_FILTERS + 1, ())])
def test_ci_path_filters_become_triggers_up_to_limit(detect_commands, count, expected):
    paths = ["docs/**.md", "!docs/b.md", *(f"missing{index}/**" for index in range(count - 1))]
    commands = detect_commands(PROJECT | build_triggered_workflow(f"{{pull_request: {{paths: {paths}}}}}", HEADERS))
    assert [command.triggers for command in commands if command.kind == "check"] == [expected]


def test_known_tool_inputs_become_triggers(detect_commands):
    commands = detect_commands(DJANGO | build_workflow("run: python manage.py makemigrations --check"))
    assert [(command.run, command.triggers) for command in commands if command.kind == "check"] == [
        ("uv run python manage.py makemigrations --check", ("/m/models.py",))
    ]


def test_ci_check_count_is_limited(tmp_path):
    names = [f"scripts/check-{index}.sh" for index in range(MAX_CHECKS + 1)]
    workflow = build_triggered_workflow("{pull_request: {paths: ['**.go']}}", *(f"run: sh {name}" for name in names))
    profile = profile_files(tmp_path, GO | dict.fromkeys(names, "./tool\n") | workflow)
    selected = select_commands(profile.commands, profile.packages, FileSet(profile.repo.files.values()), ())
    assert sum(command.kind == "check" for command in profile.commands) == MAX_CHECKS
    assert sum(command.kind == "check" for command in selected) == MAX_CI_CHECKS
