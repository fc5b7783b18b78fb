"""Decide on a tool call. The guard only restricts: it denies, asks, or leaves the call to the user's permissions."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from team_creator.hook.arguments import parse_git_arguments
from team_creator.hook.checks import forwards_rewriting_option, is_check_tool, list_report_paths, redirects_execution
from team_creator.hook.effects import (
    DESTROYS_DATA,
    DISCARDS_WORK,
    NONE,
    REWRITES_FILES,
    SHIPS,
    get_most_severe,
    is_artifact,
    is_data_file,
)
from team_creator.hook.host_input import list_edit_targets
from team_creator.hook.listed_commands import match_listed_commands
from team_creator.hook.notices import format_listed_command
from team_creator.hook.operations import Operation, parse_operations
from team_creator.hook.ownership import build_ownership_map, find_owner
from team_creator.hook.paths import (
    CACHE_DIRECTORIES,
    ignores_case,
    is_descendant,
    is_outside_worktree,
    is_temporary_path,
    join_path,
    make_project_relative,
    resolve_path,
    sample_files,
)
from team_creator.hook.patterns import get_literal_prefix, matches_pattern_list
from team_creator.hook.policy import ListedCommand, Policy
from team_creator.hook.powershell import translate_powershell
from team_creator.hook.rule_tables import matches_table
from team_creator.hook.shell import UNKNOWN_NAME, UNKNOWN_TEXT
from team_creator.hook.tasks import TaskIndex
from team_creator.hook.writers import Target, create_targets

DENY, ASK = "deny", "ask"
_EFFECT_DESCRIPTIONS = {
    REWRITES_FILES: "rewrites files",
    DISCARDS_WORK: "discards work",
    DESTROYS_DATA: "destroys data",
    SHIPS: "pushes, publishes or deploys",
}
_MEMORY_PATH = r"/\.claude/agent-memory(?:-local)?/"
# Files that define the guard's hook entries or the source of its policy.
_IMPACT_SCRIPT = "team-creator-impact.py"
_GUARD_SETTINGS_PATH = (
    r"/(?:\.claude/settings(?:\.local)?\.json|\.(?:claude|github)/agents/[^/]+\.md|team-creator\.toml"
    r"|\.codex/(?:hooks\.json|config\.toml))$"
)
_GUARD_DISABLING_COMMANDS = """
team-creator team_creator: --no-guard|--no-host=claude|--no-host=codex|--no-host=copilot; remove
claude: config set|add|remove; plugin disable|uninstall|remove; --settings
"""
_PRIVILEGED_LAUNCHERS = frozenset({"sudo", "doas", "ssh", "kubectl exec", "heroku run", "railway run"})
_FILES_PER_PATTERN = 3
_MAX_QUOTED_LENGTH = 120
_MAX_QUESTIONS = 4


class Verdict:
    """A denial or a question. Questions with the same reason `code` are reported once."""

    def __init__(self, decision: str, code: str, reason: str) -> None:
        self.decision, self.code, self.reason = decision, code, reason


def decide_call(policy: Policy, root: str, call: dict[str, Any]) -> tuple[Verdict | None, dict[str, str]]:
    """Return the verdict on the tool call `call` (None for no objection), and the other agents' areas it writes to.

    The areas are a map from the owner's name to a quoted path. The paths in `policy` are relative to `root`.
    """
    name = call.get("agent_type", "")
    if name not in policy["agents"]:
        return None, {}
    tool_name, tool_input, cwd = call["tool_name"], call["tool_input"], join_path(call.get("cwd") or root)
    judge = _Judge(policy, root, name, resolve_path(cwd))
    if tool_name == "PowerShell" and not judge.agent["builds"]:
        message = f"{name} changes no files, and the guard cannot tell that a PowerShell line changes none. Use Bash."
        return judge.create_verdict(DENY, "powershell", message, "enabled = false", "guard"), {}
    if tool_name in ("Bash", "PowerShell"):
        line = tool_input["command"] if tool_name == "Bash" else translate_powershell(tool_input["command"])
        verdicts = (
            verdict for operation in parse_operations(line, cwd) for verdict in judge.check_operation(operation)
        )
        return _merge_verdicts(verdicts), judge.crossed_areas
    return _merge_verdicts(judge.check_targets(list_edit_targets(tool_name, tool_input, cwd))), judge.crossed_areas


def _merge_verdicts(verdicts: Iterable[Verdict]) -> Verdict | None:
    """Return the first DENY in `verdicts`, else one verdict that combines every ASK, or None if there are none.

    The ASK verdicts are combined because one approval covers the whole tool call.
    """
    reasons: dict[str, str] = {}
    for verdict in verdicts:
        if verdict.decision == DENY:
            return verdict
        reasons.setdefault(verdict.code, verdict.reason)
    return Verdict(ASK, ",".join(reasons), "\n".join(list(reasons.values())[:_MAX_QUESTIONS])) if reasons else None


def _quote_text(text: str) -> str:
    text = text.replace(UNKNOWN_NAME, "*").replace(UNKNOWN_TEXT, "...")
    return f"`{text[:_MAX_QUOTED_LENGTH]}...`" if len(text) > _MAX_QUOTED_LENGTH else f"`{text}`"


class _Judge:
    """Applies `policy` to the agent `name`, whose session runs in `cwd`."""

    def __init__(self, policy: Policy, root: str, name: str, cwd: str) -> None:
        self.policy, self.root, self.name, self.cwd, self.agent = policy, root, name, cwd, policy["agents"][name]
        self.protected = {os.path.realpath(os.path.join(root, path)) for path in policy["protected"]}
        self.tasks = TaskIndex(policy, root)
        self.crossed_areas: dict[str, str] = {}
        # A path that does not exist yet has no on-disk case, so patterns must ignore case too.
        self.fold_case = str.lower if ignores_case(os.path.join(root, ".claude")) else str

    def matches_path_patterns(self, patterns: Iterable[str], path: str) -> bool:
        return matches_pattern_list(map(self.fold_case, patterns), self.fold_case(path))

    def create_verdict(self, decision: str, code: str, message: str, setting: str, table: str = "") -> Verdict:
        """Return a verdict whose reason is `message`, followed by advice to permit the call with `setting`."""
        table = table or f"roles.{self.agent['role']}"
        remedy = f"sets `{setting}` under [{table}] in team-creator.toml and runs analyze again"
        if self.policy["plugin"]:
            remedy = "sets TEAM_CREATOR_GUARD=off in the environment"
        return Verdict(decision, code, f"{message} To permit this, the user {remedy}.")

    def describe_permitted_commands(self) -> str:
        listed = "; ".join(map(format_listed_command, self.agent["commands"]))
        examples = f", such as {listed}" if listed else ""
        return (
            "It may read and search (grep, find, git diff, gh pr view and the like), write to the temporary directory, "
            f"and run test, lint and type-check tools without --fix or its equivalents{examples}."
        )

    def check_operation(self, operation: Operation) -> Iterator[Verdict]:
        yield from self.check_targets(operation.targets)
        is_privileged = not _PRIVILEGED_LAUNCHERS.isdisjoint(operation.launchers)
        is_redirected = is_privileged or redirects_execution(operation.assignments)
        if (operation.is_transparent or self.is_impact_script(operation)) and not is_redirected:
            return
        effect, is_check = self.tasks.classify_operation(operation)
        if self.is_listed_command(
            operation, effect, [command for command in self.agent["commands"] if not command["cwd"]]
        ):
            return
        is_permitted = not is_redirected and (
            is_check or self.is_listed_command(operation, effect, self.agent["commands"])
        )
        if self.agent["builds"]:
            objection = self.find_builder_objection(operation, effect, is_permitted=is_permitted)
        else:
            objection = self.find_checker_objection(operation, effect, is_permitted=is_permitted)
            if not objection:
                yield from self.check_targets(create_targets(operation.cwd, list_report_paths(operation.arguments)))
        if objection:
            yield self.create_verdict(*objection, "allow_commands")

    def is_impact_script(self, operation: Operation) -> bool:
        """Return whether `operation` runs the installed impact script, which is safe for read-only agents."""
        script = operation.arguments[0] if operation.program in ("python", "py") and operation.arguments else ""
        path = script.endswith(_IMPACT_SCRIPT) and make_project_relative(
            self.root, resolve_path(os.path.join(operation.cwd, script))
        )
        return path == f".claude/hooks/{_IMPACT_SCRIPT}" and path in self.policy["protected"]

    def is_listed_command(self, operation: Operation, effect: str, commands: list[ListedCommand]) -> bool:
        """Return whether `operation` matches one of `commands` and adds no argument that makes `effect` more severe."""
        for listed, added in match_listed_commands(operation, commands, self.root):
            limit = get_most_severe(
                [self.tasks.classify_operation(listed)[0], REWRITES_FILES if self.agent["builds"] else NONE]
            )
            adds_variable = redirects_execution(
                [text for text in operation.assignments if text not in listed.assignments]
            )
            adds_option = limit == NONE and forwards_rewriting_option("", added)
            if get_most_severe([effect, limit]) == limit and not (adds_variable or adds_option):
                return True
        return False

    def find_builder_objection(
        self, operation: Operation, effect: str, *, is_permitted: bool
    ) -> tuple[str, str, str] | None:
        """Return (decision, reason code, message) if a builder needs approval to run `operation`, otherwise None."""
        quoted = _quote_text(operation.text)
        if effect not in (NONE, REWRITES_FILES):
            return ASK, f"{effect}:{operation.text}", f"{quoted} {_EFFECT_DESCRIPTIONS[effect]}."
        if matches_table(_GUARD_DISABLING_COMMANDS, operation.program, operation.arguments):
            return ASK, "disables-guard", f"{quoted} can switch off the guard."
        directories = parse_git_arguments(operation.arguments).get_values("-C")
        if effect != NONE and is_outside_worktree(self.cwd, resolve_path(join_path(operation.cwd, *directories))):
            return ASK, "outside-worktree", f"{quoted} changes a checkout outside {self.name}'s worktree."
        if self.policy["strict"] and not is_permitted:
            message = f"The guard is `strict`, and {quoted} is not one of {self.name}'s commands."
            return ASK, f"strict:{operation.text}", message
        return None

    def find_checker_objection(
        self, operation: Operation, effect: str, *, is_permitted: bool
    ) -> tuple[str, str, str] | None:
        """Return (decision, reason code, message) if a read-only agent may not run `operation`, otherwise None."""
        program, arguments, quoted = operation.program, operation.arguments, _quote_text(operation.text)
        if effect == NONE and is_permitted:
            is_tool = is_check_tool(program, arguments) and program != "bun"
            if any(token.startswith(UNKNOWN_TEXT) for token in arguments):
                is_permitted = False  # the token could expand to `--fix`
            elif not is_tool and forwards_rewriting_option(program, arguments):
                effect = REWRITES_FILES
        if effect != NONE:
            override = self.policy["overrides"].get(program)
            advice = (
                f"Add `{override}`." if override and override not in arguments else self.describe_permitted_commands()
            )
            return DENY, effect, f"{self.name} may not run {quoted}, which {_EFFECT_DESCRIPTIONS[effect]}. {advice}"
        if is_permitted:
            return None
        if self.policy["portable"]:
            message = f"{self.name} must change nothing, and the guard does not know {quoted}."
            return ASK, f"unknown-command:{operation.text}", message
        return DENY, "unknown-command", f"{self.name} may not run {quoted}. {self.describe_permitted_commands()}"

    def check_targets(self, targets: Iterable[Target]) -> Iterator[Verdict]:
        for target in targets:
            if not os.path.isabs(target.path):  # only running the command would reveal the path
                yield from self.check_write(target.path, None)
                continue
            real_path = resolve_path(target.path, follow=not target.is_removed)
            files = [real_path]
            is_tree = target.is_removed and os.path.isdir(real_path) and not os.path.islink(real_path)
            if is_tree:
                files = self.sample_policy_files(real_path) or [os.path.join(real_path, UNKNOWN_NAME)]
                files += [real_path] if not self.agent["builds"] else []
            for file in files:
                yield from self.check_write(file, make_project_relative(self.root, file))
            if target.is_removed:
                yield from self.check_removal(real_path, is_tree=is_tree)

    def sample_policy_files(self, directory: str) -> list[str]:
        """Return a sample of the files in `directory`, including files under each path listed in the guard policy."""
        files, relative = sample_files(directory), make_project_relative(self.root, directory)
        if relative is None and not is_descendant(self.root, directory):
            return files
        base, prefix = (directory, f"{relative}/".removeprefix("./")) if relative else (self.root, "")
        generated = [entry["pattern"] for entry in self.policy["generated"]]
        for start in map(get_literal_prefix, [*self.policy["protected"], *generated, *self.policy["ownership"]]):
            if start and start.startswith(prefix):
                path = os.path.join(base, start[len(prefix) :])
                files += [path] if os.path.isfile(path) else sample_files(path, _FILES_PER_PATTERN)
        return files

    def check_removal(self, real_path: str, *, is_tree: bool) -> Iterator[Verdict]:
        """Yield an ASK verdict if deleting `real_path` destroys data that git cannot restore, such as a database."""
        path = make_project_relative(self.root, real_path)
        if is_temporary_path(self.root, real_path) or (
            path and self.matches_path_patterns(self.agent["allow_paths"], path)
        ):
            return
        if is_artifact(path) if path else "cache" in real_path.lower():
            return
        if is_data_file(path or real_path) or (is_tree and path in (None, ".")):
            message = f"Removing {_quote_text(path or real_path)} destroys data that git cannot restore."
            yield self.create_verdict(ASK, DESTROYS_DATA, message, "allow_paths")

    def check_write(self, real_path: str, path: str | None) -> Iterator[Verdict]:
        """Yield the verdicts that object to writing `real_path`, whose project-relative form is `path` (or None)."""
        quoted, posix_path = _quote_text(path or real_path), self.fold_case(real_path.replace(os.path.sep, "/"))
        if real_path in self.protected or path in self.policy["protected"]:
            message = f"Only `team-creator analyze` writes {quoted}."
            yield self.create_verdict(DENY, "protected", message, "enabled = false", "guard")
        elif not re.search(_MEMORY_PATH, posix_path):
            if self.agent["builds"] and path and is_outside_worktree(self.cwd, real_path):
                message = f"{_quote_text(real_path)} is outside {self.name}'s worktree. Write to the worktree's copy."
                yield self.create_verdict(ASK, "outside-worktree", message, "enabled = false", "guard")
            is_allowed = (
                self.matches_path_patterns(self.agent["allow_paths"], path)
                if path
                else is_temporary_path(self.root, real_path)
            )
            if not is_allowed and (objection := self.find_write_objection(posix_path, path, quoted)):
                yield self.create_verdict(*objection, "allow_paths")

    def find_write_objection(self, posix_path: str, path: str | None, quoted: str) -> tuple[str, str, str] | None:
        """Return (decision, reason code, message) if writing `path` is denied or needs approval, otherwise None."""
        matches = [
            entry for entry in self.policy["generated"] if path and self.matches_path_patterns([entry["pattern"]], path)
        ]
        generated = max(matches, key=lambda entry: (entry["declared"], bool(entry["run"])), default=None)
        if generated and (generated["declared"] or self.agent["builds"]):
            remedy = f", then run {format_listed_command(generated)}" if generated["run"] else " instead"
            decision, claim = (DENY, "is generated") if generated["declared"] else (ASK, "looks generated")
            return decision, f"generated:{generated['run']}", f"{quoted} {claim}. Change its source{remedy}."
        if not self.agent["builds"]:
            message = f"{self.name} changes no files, so it may not write {quoted}."
            return DENY, "read-only", f"{message} {self.describe_permitted_commands()}"
        if re.search(_GUARD_SETTINGS_PATH, posix_path):
            return ASK, "disables-guard", f"{quoted} configures the guard, and a change can switch it off."
        if re.search(r"/\.git(?:/|$)", posix_path):
            return ASK, "git-directory", f"{quoted} is part of git's own storage, and a change can lose history."
        if not path or not CACHE_DIRECTORIES.isdisjoint(path.split("/")):
            return None
        ownership = build_ownership_map((self.fold_case(key), agent) for key, agent in self.policy["ownership"].items())
        owner = find_owner(ownership, self.fold_case(path))
        if not owner or owner == self.name or self.matches_path_patterns(self.agent["shares"], path):
            return None
        if not self.policy["asks_cross_area"]:
            self.crossed_areas.setdefault(owner, quoted)
            return None
        return ASK, f"owner:{owner}", f"{quoted} belongs to {owner}, not {self.name}. Leave the change to {owner}."
