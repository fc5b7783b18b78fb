"""A sample repository with a back end and a front end, and readers for its team."""

import rtoml

from team_creator.util import frontmatter
from tests.cli.shop import run_analyze
from tests.support import SAMPLES_DIRECTORY, commit_files, copy_sample

SAMPLE_NAMES = sorted(path.name for path in SAMPLES_DIRECTORY.iterdir() if path.is_dir())
BACKEND, FRONTEND, REVIEWER = (f"pantry-{role}" for role in ("backend", "frontend", "reviewer"))
FILES = {
    "codex": ".codex/agents/{}.toml",
    "gemini": ".gemini/agents/{}.md",
    "opencode": ".opencode/agents/{}.md",
    "copilot": ".github/agents/{}.agent.md",
    "cursor": ".cursor/agents/{}.md",
}


def create_pantry_team(directory, *flags, files=None):
    """Analyze a copy of the sample in `directory` with `flags`, and return its root and the report."""
    root = commit_files(copy_sample("fullstack-monorepo", directory), files)
    return root, run_analyze(root, *flags).json


def list_agent_names(report):
    return sorted(agent["name"] for agent in report["agents"])


def parse_definition(root, host, agent):
    """Return the frontmatter keys and the body of `agent` for `host`."""
    text = (root / FILES[host].format(agent)).read_text()
    if host != "codex":
        return frontmatter.parse_document(text)
    keys = rtoml.loads(text)
    return keys, keys.pop("developer_instructions")
