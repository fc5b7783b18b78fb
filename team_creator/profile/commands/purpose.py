"""Infer the kind and label of a task or script from its body, and from its name where the body is ambiguous."""

from team_creator.model.base import Value
from team_creator.model.commands import CommandKind
from team_creator.profile.commands.candidate import FORMAT_CHECK, find_label
from team_creator.profile.commands.resolved import Action, Effect
from team_creator.profile.commands.tables import KNOWN_PROGRAMS, NAMES, Argv

# A task with tools of several kinds has the first of these kinds; its other tools only prepare or clean up.
_KIND_PRECEDENCE: tuple[CommandKind, ...] = (
    "test",
    "lint",
    "typecheck",
    "migrate",
    "docs",
    "build",
    "codegen",
    "format",
)
_CHECKS = ("test", "lint", "typecheck")
_STOP_TOKENS = frozenset({"run", "update", "all", "db", "code", "sh", "py", "js", "ts", "mjs", "check", "fix"})


class Purpose(Value, frozen=True):
    kind: CommandKind
    label: str
    actions: tuple[Action, ...]  # the actions of that kind
    named: bool  # its name implies that kind too
    qualifiers: int  # the number of other tokens in its name, each of which narrows it


def infer_kind_from_name(name_tokens: Argv) -> CommandKind | None:
    """Return the command kind that `name_tokens` imply, such as `codegen` for `generate-docs`, or None."""
    kinds = [
        (token in NAMES.ambiguous and token != "docs", kind)
        for token in name_tokens
        for kind, names in NAMES.kinds.items()
        if token in names
    ]
    ranked = [kind for _, kind in sorted(kinds, key=lambda entry: entry[0])]
    return "docs" if {*ranked} == {"build", "docs"} else next(iter(ranked), None)


def find_purpose(name_tokens: Argv, effect: Effect) -> Purpose | None:
    hint = infer_kind_from_name(name_tokens)
    kind = _infer_kind(hint, name_tokens, effect)
    if kind is None:
        return None
    actions = tuple(action for action in effect.actions if _has_kind(action, kind))
    tools = {token for action in actions for token in action.program.split("-")} & KNOWN_PROGRAMS.union(name_tokens)
    is_other_kind = hint == "test" and kind not in _CHECKS
    kind_tokens = {*NAMES.kinds[kind], *(() if is_other_kind else NAMES.kinds[hint] if hint else tools)}
    label = find_label(name_tokens) if kind == "test" else ""
    if actions and len({action.tool.label for action in actions}) == 1:
        label = actions[0].tool.label or label
    checks = [action for action in effect.actions if action.kind in _CHECKS]
    if kind == "lint" and (hint == "format" or checks) and all(action.tool.kind == "format" for action in checks):
        label = FORMAT_CHECK
    qualifiers = [
        token
        for token in name_tokens
        if token not in kind_tokens and token not in _STOP_TOKENS and token not in NAMES.labels
    ]
    qualifiers += [token for token in name_tokens if token == "fix" and kind == "lint"]
    # A plain `lint` that checks types, or `format:check`, is well named too.
    is_near = hint is not None and kind in _CHECKS and (hint in _CHECKS or label == FORMAT_CHECK) and not qualifiers
    named = is_near or not {*NAMES.kinds[kind], *(() if hint and len(qualifiers) > 1 else tools)}.isdisjoint(
        name_tokens
    )
    return Purpose(kind, label, actions, named, len(qualifiers))


def _has_kind(action: Action, kind: str) -> bool:
    return action.kind == kind or (
        action.kind == "lint" and action.writes if kind == "format" else kind in action.tool.other_kinds
    )


def _infer_kind(hint: CommandKind | None, name_tokens: Argv, effect: Effect) -> CommandKind | None:
    kinds = {action.kind for action in effect.actions}
    if hint == "install":
        return (
            hint
            if hint in kinds and not effect.unknown_programs and kinds <= {"install", "codegen"}
            else _infer_generator_kind(effect)
        )
    if hint == "codegen" and not set(NAMES.kinds["migrate"]).isdisjoint(name_tokens):
        return "migrate" if "migrate" in kinds else None
    if hint and any(_has_kind(action, hint) for action in effect.actions):
        return hint
    if hint == "lint" and kinds == {"format"}:
        return "format"
    if hint == "format" and "check" in name_tokens and effect.unknown_programs:
        return "lint"
    if "other" in kinds and hint == "codegen":
        return None
    is_plain = hint and any(token in NAMES.kinds[hint] and token not in NAMES.ambiguous for token in name_tokens)
    if (
        is_plain
        and effect.unknown_programs
        and not (hint in _CHECKS and kinds.intersection(_CHECKS) - {"typecheck", "lint"})
    ):
        return hint
    main = next((kind for kind in _KIND_PRECEDENCE if kind in kinds), None)
    # A task named as a build or generator is no check, even if it runs the compiler.
    return None if hint in ("codegen", "build") and main in _CHECKS else main


def _infer_generator_kind(effect: Effect) -> CommandKind | None:
    return "codegen" if any(action.kind == "codegen" and action.writes for action in effect.actions) else None
