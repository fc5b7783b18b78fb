"""Detect edited prompts that claim paths which the guard's policy does not grant."""

import re
from collections.abc import Iterator

from team_creator.check.drift.recorded import RecordedTeam, TeamFile
from team_creator.check.finding import Finding
from team_creator.check.markdown import find_code_spans, parse_lines
from team_creator.hook.ownership import build_ownership_map, find_owner
from team_creator.hook.patterns import matches_pattern_list
from team_creator.model.output import CONFIG_FILE
from team_creator.scan.repository import Repository
from team_creator.write.text import join_lines, normalize_newlines
lazy from team_creator.check.lint.tables import HEURISTICS

_CLAIM = r"(?i)\byou (?:also |now )?(?:own|(?:may|can) (?:also )?(?:edit|change|modify|write))\b"
_END_OF_CLAIM = r"\. |; |\bexcept\b|\bbut\b"


def check_ownership_claims(team: RecordedTeam, repo: Repository) -> Iterator[Finding]:
    ownership = build_ownership_map((line.pattern, line.agent) for line in team.lock.ownership)
    for agent in team.lock.agents:
        for file in team.get_agent_files(agent.name):
            for line_number, claim in _find_added_claims(file):
                paths = [
                    match.path for match in repo.find_files_by_pattern("/" + claim.removeprefix("./").removeprefix("/"))
                ]
                owners = {
                    find_owner(ownership, path) or "" for path in paths if not matches_pattern_list(agent.shares, path)
                }
                if other_owners := owners - {agent.name}:
                    owner_names = ", ".join(sorted(other_owners - {""})) or "no agent"
                    message = f"the prompt claims `{claim}`, but the policy assigns files there to {owner_names}"
                    fix = f"set `paths` or `allow_paths` under [roles.{agent.role}] in {CONFIG_FILE}, not here"
                    yield Finding(file.path, line_number, "claims-other-paths", message, fix)


def _find_added_claims(file: TeamFile) -> Iterator[tuple[int, str]]:
    """Yield (line number, path) for each path in a sentence such as "You own ..." that the user added to `file`."""
    if normalize_newlines(file.text) == join_lines(file.entry.base or ()):
        return
    generated = {claim for line in file.entry.base or () for claim in _parse_claims(line)}
    for line in parse_lines(file.text):
        yield from ((line.number, claim) for claim in _parse_claims(line.text) if claim not in generated)


def _parse_claims(line: str) -> list[str]:
    match = re.search(_CLAIM, line) if "`" in line else None
    clause = re.split(_END_OF_CLAIM, line[match.end() :])[0] if match else ""
    is_negated = clause and re.search(HEURISTICS.negation_pattern, " ".join(clause.split("`")[::2]))
    return [] if is_negated else find_code_spans(clause)
