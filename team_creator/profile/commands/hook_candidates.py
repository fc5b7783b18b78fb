"""Candidates that run one pre-commit hook by its id, for a tool that the repository has only as a hook."""

from collections.abc import Iterable, Iterator, Sequence

from team_creator.extract.shell import format_command_line
from team_creator.extract.tasks.hooks import Hook
from team_creator.model.commands import Command
from team_creator.model.paths import ROOT
from team_creator.profile.commands.candidate import Candidate, find_triggers, list_languages
from team_creator.profile.commands.package_index import PackageIndex
from team_creator.profile.commands.resolved import Action, Context
from team_creator.profile.commands.tables import HOOK_TOOLS

HOOK_SCORE = 1.25  # above a default, whose flags may differ from the hook's; below a task


def list_hook_candidates(index: PackageIndex, hooks: list[Hook], candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return a candidate for each formatter, type checker and generator in the pre-commit `hooks`.

    Copy the pre-commit invocation prefix from `candidates`; return [] if no candidate runs pre-commit.
    """
    prefixes = (item.prefix for item in candidates if item.prefix[-2:] in (("pre-commit", "run"), ("prek", "run")))
    prefix, results = next(prefixes, ()), []
    for hook in hooks if prefix else ():
        tool = HOOK_TOOLS.get(hook.id)
        if tool is None or tool.kind not in ("format", "typecheck", "codegen"):
            continue
        action, families = Action(tool, hook.id, (), hook.arguments, Context(ROOT)), (tool.family,)
        run, languages = format_command_line((*prefix, hook.id)), list_languages(families)
        writes = tool.kind != "typecheck" and not action.has_flag(tool.check)
        if (writes or tool.kind == "typecheck") and index.count_files(ROOT, languages):
            command = Command(
                tool.kind, f"{run} --all-files", ROOT, writes, (hook.location,), languages,
                triggers=find_triggers(index.repo, [action], (), ROOT),
                per_file=f"{run} --files <files>" * (tool.kind != "codegen"),
            )  # fmt: skip
            results.append(Candidate(command, HOOK_SCORE, ROOT, families))
    return results


def remove_hook_overridden_tools(hooks: list[Hook], tools: Iterable[Candidate]) -> Iterator[Candidate]:
    """Yield the candidates in `tools`, omitting default commands whose tool is configured by arguments in `hooks`.

    Without the hook's arguments and pinned version, the tool would report false errors.
    """
    overridden = {
        tool.key
        for hook in hooks
        if (tool := HOOK_TOOLS.get(hook.id)) and not hook.entry
        if any(argument.partition("=")[0] in tool.settings for argument in hook.arguments)
    }
    for candidate in tools:
        is_default = all(reference.source in ("default", "hook") for reference in candidate.references)
        if not (is_default and candidate.effect.actions[0].tool.key in overridden):
            yield candidate
