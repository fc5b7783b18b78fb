"""Read command references: the lines of CI jobs, pre-commit hooks and documents that run something."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from team_creator.extract.shell import ASSIGNMENT, UNKNOWN, format_command_line, read_calls
from team_creator.extract.tasks.ci import read_jobs
from team_creator.extract.tasks.documents import read_document_commands
from team_creator.extract.tasks.hooks import Hook
from team_creator.extract.tasks.values import Job, Step
from team_creator.model.base import Location, Value
from team_creator.model.paths import ROOT, get_stem
from team_creator.profile.commands.argv import get_program_name
from team_creator.profile.commands.resolve import Resolver
from team_creator.profile.commands.resolved import Context, ResolvedCommand
from team_creator.profile.commands.tables import HOOK_TOOLS, KNOWN_PROGRAMS, PROGRAMS, Argv
from team_creator.scan.classify import File

Source = Literal["agents", "guide", "readme", "ci", "hook", "default"]
DOCUMENT_SOURCES: tuple[Source, ...] = ("agents", "guide", "readme")

MAX_DOCUMENTS = 12
DOCUMENT_HEAD_BYTES = 512
MAX_DOCUMENT_CHARACTERS = 90_000  # no further document is opened once this much is read

_AGENT_DOCUMENTS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md")
_GUIDE_STEMS = frozenset(
    {"contributing", "contribute", "development", "develop", "developing", "developers", "developer-guide"}
    | {"development-guide", "dev-contribute", "hacking", "building", "testing"}
)
_GUIDE_DIRECTORIES = (
    ROOT, ".github", "docs", "doc", "dev", "dev/docs", "docs/contribute", "docs/contributing", "docs/source",
)  # fmt: skip
_DOCUMENT_SUFFIXES = (".md", ".mdx", ".rst")
_SHELL_COMMANDS = frozenset({"cd", "export", "git", "source"})
_DIFF_CHECK = re.compile(
    r"\bgit (?:--no-pager )?(?:diff\b.*--(?:exit-code|quiet)|diff-index|status (?:--porcelain|-s))"
)


class Reference(Value, frozen=True):
    resolved: ResolvedCommand
    source: Source
    location: Location
    argv: Argv = ()  # as written, in CI or a document
    is_forbidden: bool = False
    minor: bool = False  # a default that ranks below other defaults
    triggers: Argv = ()  # the `files` of its hook
    preceding: tuple[Reference, ...] = ()  # the earlier commands of its CI job or code block
    job: Job | None = None
    requires_container: bool = False  # the documents run the checks of its family only in its Compose service
    is_required: bool = False  # its failure fails a pull request
    is_diffed: bool = False  # its CI job later fails if a tracked file has changed


def read_ci_references(resolver: Resolver) -> Iterator[Reference]:
    for job in read_jobs(resolver.repo):
        preceding: tuple[Reference, ...] = ()
        diffs = [bool(_DIFF_CHECK.search(step.text)) for step in job.steps]
        for position, step in enumerate(job.steps):
            for resolved, location, argv in _resolve_step(resolver, step, PROGRAMS.actions.get(step.action, step.text)):
                reference = Reference(
                    resolved, "ci", location, argv, preceding=preceding, job=job,
                    is_required=job.is_required and not step.is_optional,
                    is_diffed=any(diffs[position:]),
                )  # fmt: skip
                preceding += (reference,)
                yield reference


def read_hook_references(resolver: Resolver, hooks: list[Hook]) -> Iterator[Reference]:
    for hook in hooks:
        text = (
            f"{hook.entry} {format_command_line(hook.arguments)}"
            if hook.entry
            else _find_equivalent_command(resolver, hook)
        )
        for resolved, _, _ in _resolve_step(resolver, Step(text, hook.location), text):
            if hook.is_standalone or not resolved.target:
                yield Reference(resolved, "hook", hook.location, triggers=hook.patterns)


def _find_equivalent_command(resolver: Resolver, hook: Hook) -> str:
    """Return the command equivalent to the pre-commit `hook`, or "" if its tool is not a declared dependency."""
    tool = HOOK_TOOLS.get(hook.id)
    if not tool or "|" in tool.key or tool.paths == "needed" or not set(hook.arguments) <= set(tool.fix):
        return ""
    return tool.key if resolver.index.is_program_declared(ROOT, tool.family, tool.key.partition(" ")[0]) else ""


def read_document_references(resolver: Resolver, directories: list[str]) -> Iterator[Reference]:
    references = list(_read_documents(resolver, directories))
    host_families = {
        action.tool.family
        for reference in references
        for action in reference.resolved.effect.actions
        if action.kind in ("test", "lint") and not action.context.opaque and not reference.is_forbidden
    }
    for reference in references:
        context, actions = reference.resolved.context, reference.resolved.effect.actions
        is_optional = not context.container or any(action.tool.family in host_families for action in actions)
        is_required = not is_optional and resolver.index.has_compose_service(context)
        yield replace(reference, requires_container=True) if is_required else reference


def _read_documents(resolver: Resolver, directories: list[str]) -> Iterator[Reference]:
    size = 0
    for file, source, directory in _list_documents(resolver, directories)[:MAX_DOCUMENTS]:
        if size > MAX_DOCUMENT_CHARACTERS:
            break
        size += len(resolver.repo.read_text(file.path))
        for step in read_document_commands(resolver.repo, file.path, _is_command, mixed=source == "readme"):
            preceding: tuple[Reference, ...] = ()
            for resolved, location, argv in _resolve_step(
                resolver, Step(step.text, step.location, directory), step.text
            ):
                preceding += (Reference(resolved, source, location, argv, step.is_forbidden, preceding=preceding),)
            yield from preceding


def _list_documents(resolver: Resolver, directories: list[str]) -> list[tuple[File, Source, str]]:
    """Return `(file, source, base_directory)` for the guides and READMEs of the root and `directories`, by priority."""
    documents: list[tuple[File, Source, str]] = []
    for directory in dict.fromkeys((*_GUIDE_DIRECTORIES, *directories)):
        base_directory = ROOT if directory in _GUIDE_DIRECTORIES else directory
        for file in resolver.repo.by_directory.get(directory, ()):
            name = get_stem(file.name).lower().replace("_", "-") if file.suffix in _DOCUMENT_SUFFIXES else ""
            if file.name in _AGENT_DOCUMENTS and file.directory in (base_directory, ".github"):
                documents.append((file, "agents", base_directory))
            elif name in _GUIDE_STEMS:
                documents.append((file, "guide", base_directory))
            elif name == "readme" and directory == base_directory:
                documents.append((file, "readme", base_directory))
    # Skip symbolic links to, and copies of, an earlier document.
    distinct: dict[tuple[str, str], tuple[File, Source, str]] = {}
    for document in documents:
        distinct.setdefault((document[2], resolver.repo.read_head(document[0].path, DOCUMENT_HEAD_BYTES)), document)
    return sorted(distinct.values(), key=lambda document: (document[2] != ROOT, DOCUMENT_SOURCES.index(document[1])))


def _is_command(line: str) -> bool:
    first = next(iter(line.split(maxsplit=1)), "")
    if first.startswith(("./", "bin/", "script/", "scripts/", "hack/")) or first in _SHELL_COMMANDS:
        return True
    return get_program_name(first) in KNOWN_PROGRAMS or bool(ASSIGNMENT.match(first))


def _resolve_step(resolver: Resolver, step: Step, text: str) -> Iterator[tuple[ResolvedCommand, Location, Argv]]:
    """Yield `(command, location, argv)` for each command of the shell `text` that runs in a first-party directory."""
    index, clone_directory = resolver.index, ""
    for call in read_calls(text) if text else ():
        # The first `cd` after `git clone` enters the repository's root.
        if "git clone" in text and not clone_directory:
            is_clone_name = re.search(rf"git clone .*/{re.escape(call.directory)}(?:\.git)?(?:\s|$)", text)
            if is_clone_name or not index.resolve_directory(step.cwd, call.directory):
                clone_directory = call.directory
        is_in_clone = clone_directory and call.directory.startswith(clone_directory)
        path = ROOT + call.directory.removeprefix(clone_directory) if is_in_clone else call.directory
        cwd = index.resolve_directory(step.cwd, path) or index.resolve_directory(ROOT, path)
        if cwd and UNKNOWN not in step.cwd and step.cwd in index.repo.directories and index.is_first_party(cwd):
            location = Location(step.location.path, (step.location.line or 1) + call.line)
            for resolved in resolver.resolve_argv(call.argv, Context(cwd, step.env + call.env)):
                # A command that reads a pipe, or that changes directory itself, cannot be repeated as written.
                is_repeatable = not call.is_piped and resolved.context.cwd == cwd
                yield resolved, location, call.argv * is_repeatable
