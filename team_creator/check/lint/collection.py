"""Lint the agents and skills that are loaded together."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from team_creator.check.finding import Finding, get_severity
from team_creator.check.lint.discover import Collection
from team_creator.check.lint.document import Document
from team_creator.check.lint.keys import check_keys, report_parse_error
from team_creator.check.lint.leaks import check_leaks
from team_creator.check.lint.manifests import find_bundled_paths
from team_creator.check.lint.spelling import find_close_match
from team_creator.check.lint.tables import HEURISTICS, HOST
from team_creator.check.lint.tools import check_tools, get_list_entries
from team_creator.model.paths import get_basename, get_parent, join_path

_CHARACTERS_PER_TOKEN = 4
_LINK = re.compile(r"\]\((?![/#])([\w./-]+\.\w+)(?:#[\w-]*)?\)")


def lint_collection(root: Path, collection: Collection) -> Iterator[Finding]:
    is_plugin = collection.kind == "plugin"
    for document in collection.documents:
        yield from report_parse_error(document, is_plugin) if document.error else check_keys(document, is_plugin)
        yield from check_leaks(document)
        yield from _check_bundled_files(root, collection, document)
    agents = [document for document in collection.documents if document.kind == "agent" and not document.error]
    skills = [document for document in collection.documents if document.kind != "agent"]
    by_name = {name: skill for skill in skills for name in (get_basename(get_parent(skill.path)), skill.name)}
    for agent in agents:
        yield from check_tools(agent)
        yield from _check_preloaded_skills(agent, by_name, collection)
    yield from _check_duplicate_names(agents, is_plugin)
    yield from _check_duplicate_names([skill for skill in skills if skill.kind == "skill"], False)
    yield from _check_description_budget(agents, collection)


def _check_duplicate_names(documents: Sequence[Document], per_directory: bool) -> Iterator[Finding]:
    """Report `documents` that share a name. With `per_directory`, compare only documents in the same directory."""
    first_paths: dict[tuple[str, str], str] = {}
    for document in documents:
        scope = get_parent(document.path) if per_directory else ""
        first_path = first_paths.setdefault((scope, document.name), document.path)
        if first_path != document.path:
            message = f"{first_path} is named `{document.name}` too, and only one of them loads"
            yield document.make_finding("name", "duplicate-name", message, "rename one")


def _check_preloaded_skills(agent: Document, skills: dict[str, Document], collection: Collection) -> Iterator[Finding]:
    for name in get_list_entries(agent, "skills"):
        skill = skills.get(name.rpartition(":")[2] if collection.kind == "plugin" else name)
        if skill is None:
            suggestion = find_close_match(name, skills)
            message = f"the skill `{name}` does not exist, and Claude Code silently skips it"
            fix = f"write `{suggestion}`" if suggestion else "add or remove it; write a plugin's skill as PLUGIN:SKILL"
            is_certain = ":" not in name and collection.kind != "standalone"
            yield agent.make_finding("skills", "missing-skill", message, fix, get_severity(is_certain))
        elif skill.get_scalar("disable-model-invocation").lower() in ("true", "yes", "on", "1"):
            message = f"the skill `{name}` has `disable-model-invocation`, so it is not preloaded"
            yield agent.make_finding("skills", "hidden-skill", message, f"remove that key from {skill.path}")


def _check_description_budget(agents: Sequence[Document], collection: Collection) -> Iterator[Finding]:
    token_count = sum(len(agent.get_scalar("description")) for agent in agents) // _CHARACTERS_PER_TOKEN
    if token_count > HOST.description_budget:
        longest = max(agents, key=lambda agent: len(agent.get_scalar("description")))
        message = f"the agents' descriptions add about {token_count} tokens to every request; this is the longest"
        fix = f"shorten them, or keep fewer agents, to stay under {HOST.description_budget}"
        severity = get_severity(collection.kind != "standalone")
        yield longest.make_finding("description", "description-budget", message, fix, severity)


def _check_bundled_files(root: Path, collection: Collection, document: Document) -> Iterator[Finding]:
    """Report missing files that `document` references relative to its plugin or skill directory."""
    bases = {"PLUGIN_ROOT": collection.directory} if collection.kind == "plugin" else {}
    bases |= {"SKILL_DIR": get_parent(document.path)} if document.kind == "skill" else {}
    for line in document.body if bases else ():
        references = [(bases[variable], name) for variable, name in find_bundled_paths(line.text) if variable in bases]
        if document.kind == "skill" and line.fence is None:
            prose = "".join(line.text.split("`")[::2])
            references += [(get_parent(document.path), name) for name in _LINK.findall(prose)]
        for directory, name in references:
            if not (os.path.lexists(root / join_path(directory, name)) or os.path.lexists(root / name)):
                is_certain = line.fence is None and not re.search(HEURISTICS.hedge_pattern, line.text.replace(name, ""))
                message, fix = f"`{join_path(directory, name)}` does not exist", "add the file, or correct the path"
                yield Finding(document.path, line.number, "dead-path", message, fix, get_severity(is_certain))
