"""Render the areas' rules as path-scoped instructions, which also reach the main conversation."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from team_creator.model.base import Value
from team_creator.model.team import Agent
from team_creator.render.body import render_body
from team_creator.render.context import RenderContext
from team_creator.render.templating import escape_line, render_template

_RULE_SECTION = re.compile(r"^<(responsibilities|constraints)>\n(.*?)\n</\1>\n\n?", re.MULTILINE | re.DOTALL)


class ScopedRules(Value, frozen=True):
    name: str  # the file name without a suffix
    globs: tuple[str, ...]
    lines: tuple[str, ...]

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)


def _convert_to_globs(pattern: str) -> Iterator[str]:
    """Yield the root-relative globs for the gitignore `pattern`. Hosts split a glob at commas, and expand braces."""
    glob = re.sub(r"\\?[,{}]", "?", pattern.removeprefix("/") if "/" in pattern.rstrip("/") else f"**/{pattern}")
    yield f"{glob}**" if glob.endswith("/") else glob
    if not glob.endswith(("/", "*")) and "." not in glob.rpartition("/")[2]:  # it may name a directory
        yield f"{glob}/**"


def _create_scoped_rules(name: str, owners: Sequence[Agent], lines: Sequence[str]) -> ScopedRules:
    globs = tuple(
        dict.fromkeys(glob for agent in owners for pattern in agent.owns for glob in _convert_to_globs(pattern))
    )
    return ScopedRules(name, ("**",) if "**" in globs else globs, tuple(lines))


def _list_rule_lines(context: RenderContext, agent: Agent) -> list[str]:
    """Return the lines of the rule sections in the prompt of `agent`, except the user's notes, which are not shared."""
    notes = {f"- {escape_line(note)}" for note in agent.brief.notes}
    sections = _RULE_SECTION.findall(render_body(context.team, agent, {}))
    return [line for _, content in sections for line in content.split("\n") if line not in notes]


def build_scoped_rules(context: RenderContext) -> list[ScopedRules]:
    """Return the path-scoped rules files: one per area with specific rules, one for shared rules, one for checks."""
    team = context.team
    builders = [agent for agent in team.generated_agents if agent.owns and agent.role_class == "builder"]
    if team.generic or not builders:
        return []
    owners_by_line: dict[str, dict[str, Agent]] = defaultdict(dict)
    for agent in () if context.overrides else builders:  # a user's template decides where its lines go
        for line in _list_rule_lines(context, agent):
            owners_by_line[line][agent.name] = agent
    shared = [line for line, owners in owners_by_line.items() if len(owners) > 1]
    # An agent's name has no dot, so these names cannot collide.
    checks = render_template("hosts/checks.md.j2", impact=context.impact_command)
    files = [
        _create_scoped_rules(f"{team.project}.checks", builders, checks.splitlines()),
        _create_scoped_rules(
            f"{team.project}.shared", [a for line in shared for a in owners_by_line[line].values()], shared
        ),
    ]
    for agent in builders:
        lines = [line for line, owners in owners_by_line.items() if list(owners) == [agent.name]]
        files.append(_create_scoped_rules(agent.name, [agent], lines))
    return [rules for rules in files if rules.lines]


def remove_rule_lines(body: str, lines: Collection[str]) -> str:
    """Remove `lines` from the rule sections of the prompt `body`, and drop sections that become empty."""

    def filter_section(match: re.Match[str]) -> str:
        content = "\n".join(line for line in match[2].split("\n") if line not in lines)
        return match[0].replace(match[2], content) if content else ""

    return _RULE_SECTION.sub(filter_section, body).strip() + "\n"
