"""Fuzz the sample files with seeded mutations. Each run must produce a team or an input error."""

import json
import random
import re

import pytest

from team_creator.pipeline import analyze
from team_creator.scan.internal_errors import TRACEBACK_VARIABLE
from team_creator.util import frontmatter
from tests.robustness.support import SHOP, read_team_files, run_analyze
from tests.support import SAMPLES_DIRECTORY, run_cli, write_files

FUZZ_STRINGS = [
    "",
    ".",
    "../..",
    "/",
    "**",
    "[z-a]",
    "\\",
    "\0",
    "\n",
    "$(",
    '"',
    "²",
    "9" * 5000,
    "a:b:c",
    "cd ..",
    "{0}",
]
FUZZ_VALUES = [*FUZZ_STRINGS, None, True, -1, 1.5, [], {}, [[None]], {"": {}}]
ROUNDS = 5


def mutate_json(value, rng):
    if rng.random() < 0.05:
        return rng.choice(FUZZ_VALUES)
    if isinstance(value, dict):
        return {key: mutate_json(item, rng) for key, item in value.items()}
    return [mutate_json(item, rng) for item in value] if isinstance(value, list) else value


def mutate_text(text, rng):
    if text.startswith('{\n  "') and rng.random() < 0.7:
        return json.dumps(mutate_json(json.loads(text), rng))
    tokens = re.findall(r"\w+|\W", text) or [""]
    for _ in range(rng.randint(1, 4)):
        position = rng.randrange(len(tokens))
        tokens[position] = rng.choice([rng.choice(FUZZ_STRINGS), rng.choice(tokens), tokens[position] * 500])
    return "".join(tokens[: rng.choice([None, None, position])])


@pytest.fixture(autouse=True)
def _raise_internal_errors(monkeypatch):
    monkeypatch.setenv(TRACEBACK_VARIABLE, "1")


@pytest.mark.parametrize("sample", sorted(SAMPLES_DIRECTORY.iterdir()), ids=lambda sample: sample.name)
def test_mutated_repository_yields_parseable_agents(tmp_path, sample):
    files = {file.relative_to(sample): file.read_text("utf-8") for file in sorted(sample.rglob("*")) if file.is_file()}
    rng = random.Random(sample.name)
    for _ in range(ROUNDS):
        write_files(
            tmp_path, {name: mutate_text(text, rng) if rng.random() < 0.5 else text for name, text in files.items()}
        )
        analysis = analyze(tmp_path)
        names = [frontmatter.parse_document(output.text)[0]["name"] for output in analysis.outputs if output.agent]
        assert names == [agent.name for agent in analysis.team.agents] != []


@pytest.mark.parametrize("name", [".team-creator.lock", ".claude/settings.json", ".claude/agents/shop-reviewer.md"])
def test_mutated_team_file_does_not_affect_source_files(tmp_path, name):
    run_analyze(write_files(tmp_path / "original", SHOP))
    team, rng = read_team_files(tmp_path / "original"), random.Random(name)
    for index in range(ROUNDS):
        root = write_files(tmp_path / str(index), SHOP | team | {name: mutate_text(team[name], rng)})
        for arguments in (["check"], ["route", "src/app.js"], ["analyze"], ["remove"]):
            assert run_cli(*arguments, cwd=root).code in (0, 1, 2)
        assert (root / "src/app.js").read_text() == SHOP["src/app.js"]
