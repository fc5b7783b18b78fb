"""Convert an analysis to the JSON report."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from team_creator.model.base import Location
from team_creator.model.commands import Command, Generated
from team_creator.model.output import Output
from team_creator.model.stack import Technology
from team_creator.model.team import Agent, Team
from team_creator.profile.build import Profile
from team_creator.schemas import report as schema
from team_creator.schemas.common import LocationRecord, OwnershipRecord

_MAX_EVIDENCE = 5


def build_report(
    profile: Profile, team: Team, outputs: Sequence[Output], changes: list[schema.ChangeReport], warnings: Iterable[str]
) -> dict[str, Any]:
    """Return the analysis report as JSON-compatible values. An agent's `file` is its first path in `outputs`."""
    files = {output.agent: output.path for output in reversed(outputs)}
    ai_policy = profile.conventions.forbids_ai
    report = schema.Report(
        version=schema.REPORT_VERSION,
        project=team.project,
        languages=[{"name": language.name, "share": language.share} for language in profile.languages],
        technologies=list(map(_convert_technology, profile.stack)),
        packages=[
            {"path": package.path, "name": package.name, "ecosystem": package.ecosystem, "manager": package.manager}
            for package in profile.packages
        ],
        commands=list(map(_convert_command, profile.commands)),
        generated=list(map(_convert_generated, profile.generated)),
        ownership=[OwnershipRecord(rule.pattern, rule.agent) for rule in team.ownership],
        agents=[_convert_agent(agent, agent.user_file or files.get(agent.name)) for agent in team.agents],
        forbids_ai=_convert_location(ai_policy) if ai_policy else None,
        diagnostics=[{"path": item.path, "message": item.message} for item in sorted(profile.repo.diagnostics)],
        changes=changes,
        warnings=list(warnings),
    )
    # Changes and warnings may hold surrogates from undecodable bytes, which the encoder rejects.
    trailer = {"changes": report["changes"], "warnings": report["warnings"]}
    body = msgspec.json.encode({key: value for key, value in report.items() if key not in trailer})
    return msgspec.json.decode(body, type=dict[str, Any]) | trailer


def _convert_location(location: Location) -> LocationRecord:
    return LocationRecord(location.path, location.line)


def _convert_technology(technology: Technology) -> schema.TechnologyReport:
    return {
        "id": technology.id,
        "name": technology.name,
        "capabilities": technology.capabilities,
        "packages": technology.packages,
        "versions": technology.versions,
        "evidence": list(map(_convert_location, technology.evidence[:_MAX_EVIDENCE])),
    }


def _convert_command(command: Command) -> schema.CommandReport:
    return {
        "kind": command.kind,
        "run": command.run,
        "cwd": command.cwd,
        "writes": command.writes,
        "side_effect": command.side_effect,
        "is_verified": command.is_verified,
        "duration": command.duration,
        "evidence": list(map(_convert_location, command.evidence)),
    }


def _convert_generated(generated: Generated) -> schema.GeneratedReport:
    return {
        "pattern": generated.pattern,
        "evidence": _convert_location(generated.evidence),
        "declared": generated.declared,
        "run": generated.run,
        "cwd": generated.cwd,
        "translated": generated.translated,
        "source": generated.source,
    }


def _convert_agent(agent: Agent, file: str | None) -> schema.AgentReport:
    return {
        "name": agent.name,
        "role": agent.role,
        "description": agent.description,
        "domains": agent.domains,
        "tools": agent.tools,
        "owns": agent.owns,
        "reason": agent.reason,
        "class": agent.role_class,
        "file": file,
    }
