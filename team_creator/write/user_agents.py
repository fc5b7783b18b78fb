"""Find the agents that the user defined."""

from collections.abc import Container, Iterator
from pathlib import Path

from team_creator.errors import InputError
from team_creator.model.output import CLAUDE_AGENTS
from team_creator.model.team import UserAgent
from team_creator.scan.reading import read_text
from team_creator.schemas.lock import Lock
from team_creator.util import frontmatter
from team_creator.write.disk import resolve_path
from team_creator.write.lock import read_lock

_MAX_AGENT_BYTES = 2**18


def find_user_agents(root: Path, target: Path, lock: Lock | None, excluded: Container[str]) -> list[UserAgent]:
    """Return the user-defined agents in the directories `target` and `root`, except those at `excluded` paths.

    `lock` is the lock file of `target`.
    """
    agents = {agent.path: agent for agent in _read_unrecorded_agents(target, lock)}
    if target != root:
        for agent in _read_unrecorded_agents(root, read_lock(root).lock):
            if not lock or agent.path not in lock.files:
                agents.setdefault(agent.path, agent)
    return [agents[path] for path in sorted(agents) if path not in excluded]


def _read_unrecorded_agents(root: Path, lock: Lock | None) -> Iterator[UserAgent]:
    """Yield each agent under `.claude/agents` in `root` that has no entry in `lock`."""
    try:
        directory = resolve_path(root, CLAUDE_AGENTS)
    except InputError:
        return
    for file in sorted(directory.rglob("*.md")):
        path = f"{CLAUDE_AGENTS}/{file.relative_to(directory).as_posix()}"
        if not path.isprintable() or (lock and (path in lock.files or path in lock.pending)):
            continue
        try:
            keys = frontmatter.parse_keys_leniently(read_text(root, path, _MAX_AGENT_BYTES))
        except OSError, frontmatter.FrontmatterError:
            continue
        name, description = keys.get("name"), keys.get("description")
        if isinstance(name, str) and name:
            summary = " ".join(description.split()) if isinstance(description, str) else ""
            yield UserAgent(name, summary, path)
