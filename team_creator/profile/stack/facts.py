"""Collect technology facts from files other than manifests and source code."""

from itertools import chain

from team_creator.catalog.entry import FILE_KINDS
from team_creator.catalog.index import Catalog
from team_creator.ecosystems.tasks import RUNNERS, read_tasks
from team_creator.extract.signals.automation import find_automation_facts
from team_creator.extract.signals.containers import find_container_facts
from team_creator.extract.signals.fact import Fact
from team_creator.extract.signals.files import find_file_facts, find_pyproject_tool_facts
from team_creator.model.paths import ROOT
from team_creator.scan.repository import Repository


def find_facts(repo: Repository, catalog: Catalog) -> tuple[Fact, ...]:
    """Return the file, tool, container and automation facts of `repo` that match a signal in `catalog`."""
    tasks = (task for runner in RUNNERS for task in read_tasks(repo, runner, ROOT).values())
    facts = chain(
        find_file_facts(repo, catalog.list_signals(FILE_KINDS)),
        find_pyproject_tool_facts(repo),
        find_container_facts(repo),
        find_automation_facts(repo, tasks, catalog.list_signals(["run"])),
    )
    return tuple(fact for fact in facts if catalog.find_technology_ids(fact.name))
