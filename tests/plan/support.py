"""Factories for the planner's inputs, on disk and in memory, and accessors for planned teams."""

from pathlib import Path

from msgspec.structs import replace

from team_creator.history.log import Commit
from team_creator.hook.patterns import matches_pattern
from team_creator.model.base import Location
from team_creator.model.conventions import RepositoryConventions
from team_creator.model.paths import ROOT, join_path
from team_creator.model.plan_state import Area, OwnershipRule, PlanState
from team_creator.model.stack import Technology, TechnologyUse
from team_creator.pipeline import Options, analyze
from team_creator.plan.areas.units import Unit, list_handwritten_code
from team_creator.plan.context import Context
from team_creator.plan.ownership_index import build_ownership_index
from team_creator.profile.build import Profile
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository
from tests.support import write_files

ROUTE = "from fastapi import APIRouter\nrouter = APIRouter()\n\n@router.get('/x')\ndef read():\n    pass\n"
MODEL = "from sqlalchemy.orm import DeclarativeBase\n\nclass {0}(Base):\n    __tablename__ = 'x'\n"
COMPONENT = "import React from 'react'\nexport function Card() {\n  return <div />\n}\n"
LANGUAGES = {".py": "Python", ".go": "Go", ".ts": "TypeScript", ".sh": "Shell", ".tf": "HCL", ".vue": "Vue"}


def make_files(pattern, count, text="x = 1\n"):
    return {pattern.format(number): text for number in range(count)}


def make_pyproject(name="shop", *dependencies):
    return f'[project]\nname = "{name}"\ndependencies = {list(dependencies)!r}\n'


def make_layered_app():
    return {
        "pyproject.toml": make_pyproject("shop", "fastapi", "sqlalchemy"),
        **make_files("shop/api/thing{}.py", 12, ROUTE),
        **{f"shop/models/entity{number}.py": MODEL.format(f"Entity{number}") for number in range(8)},
        **make_files("shop/pricing/rule{}.py", 30),
        "web/package.json": {"name": "web", "dependencies": {"react": "19.0.0"}},
        **make_files("web/src/Card{}.tsx", 12, COMPONENT),
    }


def analyze_team(root, files=None, **options):
    return analyze(write_files(root, files or {}), Options(**options)).team


def find_owner(team, path):
    name = next((rule.agent for rule in reversed(team.ownership) if matches_pattern(rule.pattern, path)), None)
    return name and name.removeprefix(f"{team.project}-")


def get_agent(team, role):
    return next(agent for agent in team.agents if agent.role == role)


def get_builder_roles(team):
    return {agent.role for agent in team.agents if agent.owns}


def make_profile(paths=(), root=Path("shop"), **fields):
    """Return a profile that lists `paths` and sets only `fields`. The paths need not exist under `root`."""
    repo = Repository(root, sorted(paths), False, ())
    return replace(Profile(repo, (), (), (), (), (), {}, (), (), RepositoryConventions()), **fields)


def make_unit(directory, file_count, suffix=".py", **fields):
    names = [f"m{number}{suffix}" for number in range(file_count)]
    files = (
        File(join_path(directory, name), directory, name, suffix, "source", LANGUAGES[suffix], True) for name in names
    )
    return replace(Unit(directory, ROOT, tuple(files), {}), **fields)


def make_commits(count, *paths, subject="Change"):
    return [Commit(0, subject, False, paths, frozenset())] * count


def make_technology(name, capability, importers=(), package=ROOT, notes=(), languages=()):
    use = TechnologyUse(package, Location("pyproject.toml"), notes=notes)
    return Technology(name.lower(), name, (capability,), (use,), frozenset(importers), languages)


def make_rules(**patterns_by_role):
    return tuple(
        OwnershipRule(pattern, role) for role, patterns in patterns_by_role.items() for pattern in patterns.split()
    )


def make_context(profile, domains=None, **patterns_by_role):
    """Return a context with an area for each role's space-separated patterns. `domains` is keyed by role."""
    rules = make_rules(**patterns_by_role or {"core": "/**"})
    areas = [Area(role, (domains or {}).get(role, ())) for role in dict.fromkeys(rule.role for rule in rules)]
    names = {role: role for role in (*(area.role for area in areas), "reviewer", "architect", "security")}
    ownership = build_ownership_index(profile.repo, rules)
    return Context(profile, list_handwritten_code(profile), areas, ownership, "shop", names, PlanState(), False)
