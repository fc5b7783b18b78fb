"""Commands that are usual for a stack, but wrong for a repository with a certain trait."""

import pytest

GO = {"go.mod": "module a\n", "a.go": "package a\n"}
ECTO = {
    "mix.exs": 'defmodule A do\n  defp deps, do: [{:ecto_sql, "~> 3.0"}]\nend\n',
    "lib/a.ex": "",
    "priv/repo/migrations/1_a.exs": "",
}
PRISMA = {"package.json": {"dependencies": {"prisma": "6"}}, "a.ts": "", "prisma/schema.prisma": ""}
FLAKE = {"flake.nix": "{ outputs = _: { checks = {}; }; }\n"}
CASES = {
    "one Ecto repository": (ECTO, "ecto.gen.migration", True),
    "two Ecto repositories": (ECTO | {"priv/events/migrations/1_a.exs": ""}, "ecto.gen.migration", False),
    "timestamped migration": (PRISMA | {"prisma/migrations/20240101120000_a/migration.sql": ""}, "migrate dev", True),
    "numbered migration": (PRISMA | {"prisma/migrations/02_a/migration.sql": ""}, "migrate dev", False),
    "flake alone": (FLAKE, "nix flake check", True),
    "flake beside a manifest": (FLAKE | GO, "nix flake check", False),
    "standard Go test": (GO | {"a_test.go": 'import "testing"\n'}, "-run <test>", True),
    "Ginkgo suite": (GO | {"a_test.go": 'import . "github.com/onsi/ginkgo/v2"\n'}, "-ginkgo.focus <test>", True),
}


@pytest.mark.parametrize(("files", "text", "is_offered"), CASES.values(), ids=CASES)
def test_default_command_is_detected_only_when_applicable(detect_lines, files, text, is_offered):
    assert any(text in line for line in detect_lines(files)) == is_offered


def test_partial_script_does_not_outrank_its_tool(detect_lines):
    steps = "      - run: golangci-lint run\n      - run: ./ci/check-complexity.sh\n"
    files = GO | {
        ".golangci.yml": "",
        "ci/check-complexity.sh": "#!/bin/sh\ngolangci-lint run --enable-only gocyclo\n",
        ".github/workflows/ci.yml": f"on: pull_request\njobs:\n  lint:\n    steps:\n{steps}",
    }
    assert detect_lines(files, "lint") == ["lint: golangci-lint run"]


def test_cleanup_step_does_not_trigger_generator(detect_commands):
    files = {"Makefile": "generate:\n\tgo generate ./...\n\tgo mod tidy\n", "b.go": "//go:generate stringer\n"}
    commands = detect_commands(GO | files)
    assert [command.triggers for command in commands if command.run == "make generate"] == [()]
