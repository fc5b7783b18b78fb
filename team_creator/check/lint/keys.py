"""Report frontmatter that cannot be parsed, and keys and values that the host ignores."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from team_creator.check.finding import Finding, get_severity
from team_creator.check.lint.document import Document, format_scalar
from team_creator.check.lint.spelling import find_close_match
from team_creator.check.lint.tables import HOST, KeySpec
from team_creator.model.paths import get_basename
lazy from team_creator.check.lint.hooks import check_hooks

_MODEL_ID = re.compile(r"claude|^arn:|\[1m\]$")
_LEADING_INTEGER = re.compile(r"[-+]?[0-9]+")


def suggest_key(key: str, specs: Mapping[str, KeySpec]) -> str:
    names = {alias: name for name, entry in specs.items() for alias in (name, *entry.confused_with)}
    return "" if key in HOST.other_hosts_keys else names.get(find_close_match(key, names), "")


def report_parse_error(document: Document, is_plugin: bool) -> Iterator[Finding]:
    has_keys = "\nname:" in document.text or "\ndescription:" in document.text or document.text.startswith("---")
    fix = "open the file with `---`, valid YAML and `---`; quote or indent a value of several lines"
    if document.kind != "agent":
        effect, is_certain = "its keys have no effect", has_keys
        if document.kind == "command" and not document.text.lstrip().startswith("---"):
            return
    elif is_plugin:
        effect, is_certain = "it loads as an agent with every tool", True
        fix = fix if has_keys else "add frontmatter, or move the file out of the agents directory"
    else:
        effect, is_certain = "Claude Code skips this agent", has_keys
        if get_basename(document.path).isupper() or get_basename(document.path).upper() == "README.MD":
            return
    message = f"{document.error}, so {effect}"
    yield Finding(document.path, document.error_line, "frontmatter", message, fix, get_severity(is_certain))


def check_keys(document: Document, is_plugin: bool) -> Iterator[Finding]:
    is_agent = document.kind == "agent"
    specs = HOST.agent_keys if is_agent else HOST.skill_keys
    for key in document.keys:
        if key not in specs:
            yield from _report_unknown_key(document, key, specs)
        elif is_agent and is_plugin and key in HOST.ignored_in_plugins:
            fix = "remove it; a plugin uses hooks/hooks.json for hooks and .mcp.json for servers"
            yield document.make_finding(key, "ignored-key", f"a plugin's agent ignores `{key}`", fix)
        elif document.keys[key] not in (None, "") or specs[key].is_flag or specs[key].values:
            yield from _check_value(document, key, specs[key])
        if len(document.key_lines.get(key, ())) > 1:
            yield document.make_finding(key, "repeated-key", f"`{key}` is repeated; the last value applies", "keep one")
    if is_agent:
        yield from _check_name_and_description(document, is_plugin)
    elif len(document.get_scalar("description")) > HOST.skill_description_characters:
        message = f"the description is over {HOST.skill_description_characters} characters, and may be truncated"
        yield document.make_finding("description", "description-budget", message, "shorten it", "notice")


def _report_unknown_key(document: Document, key: str, specs: Mapping[str, KeySpec]) -> Iterator[Finding]:
    suggestion = suggest_key(key, specs)
    if key in HOST.permission_events and document.kind == "agent":
        message = f"`{key}` is outside `hooks`, so Claude Code skips this agent"
        yield document.make_finding(key, "frontmatter", message, "indent it under `hooks:`")
    elif suggestion and suggestion not in document.keys:
        consequence = ", so this agent has every tool" if suggestion == "tools" else ""
        message = f"Claude Code ignores `{key}`{consequence}"
        yield document.make_finding(key, "misspelled-key", message, f"write `{suggestion}`")
    elif document.kind == "agent":  # skills often have keys for other programs
        fix = "remove it, unless another program reads it"
        yield document.make_finding(key, "unknown-key", f"Claude Code ignores `{key}`", fix, "notice")


def _is_valid_value(value: object, spec: KeySpec) -> bool:
    text = format_scalar(value)
    if (text.lower() if spec.ignores_case else text) in (*spec.values, *spec.synonyms):
        return True
    if spec.minimum is None:
        return not spec.values
    integer = None if isinstance(value, float) else _LEADING_INTEGER.match(text)  # `3 turns` is read as 3
    return integer is not None and float(integer[0]) >= spec.minimum


def _report_invalid_value(document: Document, key: str, label: str, value: object, spec: KeySpec) -> Finding:
    entry = f"`{label}: {format_scalar(value) or '...'}`"
    message = f"Claude Code reads {entry} as false" if spec.is_flag else f"Claude Code ignores {entry}"
    expected = f"one of {', '.join(spec.values)}" if spec.values else f"an integer of at least {spec.minimum:.0f}"
    return document.make_finding(key, "unknown-value", message, f"use {expected}")


def _check_nested_keys(document: Document, key: str, specs: Mapping[str, KeySpec]) -> Iterator[Finding]:
    values, by_name = document.keys[key], {name.lower(): spec for name, spec in specs.items()}
    if not isinstance(values, dict):
        message = f"Claude Code ignores `{key}`, which is not a mapping"
        yield document.make_finding(key, "unknown-value", message, f"put {', '.join(specs)} under it")
        return
    for name, value in values.items():
        if (spec := by_name.get(name.lower())) is None:
            fix = f"remove it, or use {', '.join(specs)}"
            yield document.make_finding(key, "unknown-key", f"Claude Code ignores `{key}.{name}`", fix, "notice")
        elif not _is_valid_value(value, spec):
            yield _report_invalid_value(document, key, f"{key}.{name}", value, spec)


def _check_value(document: Document, key: str, spec: KeySpec) -> Iterator[Finding]:
    value = document.get_scalar(key)
    if not _is_valid_value(document.keys[key], spec):
        yield _report_invalid_value(document, key, key, document.keys[key], spec)
    elif spec.keys:
        yield from _check_nested_keys(document, key, spec.keys)
    elif key == "model" and value.lower() not in HOST.model_aliases and not _MODEL_ID.search(value):
        # A gateway may accept any model name, so only a close misspelling is a failure.
        suggestion = find_close_match(value, HOST.model_aliases)
        message = f"`{value}` is not a Claude model, and is sent to the API unchanged"
        fix = f"write `{suggestion}`" if suggestion else "use `inherit`, an alias such as `sonnet`, or a full model id"
        yield document.make_finding(key, "unknown-value", message, fix, get_severity(suggestion))
    elif key == "hooks":
        yield from check_hooks(document)


def _check_name_and_description(document: Document, is_plugin: bool) -> Iterator[Finding]:
    for key in ("description",) if is_plugin else ("name", "description"):
        value = document.keys.get(key)
        if not (document.get_scalar(key) and (is_plugin or isinstance(value, str))):
            problem = f"there is no `{key}`" if value is None else f"`{key}` is empty or not a string"
            effect = "this agent has no usage criteria" if is_plugin else "Claude Code skips this agent"
            yield document.make_finding(key, "missing-key", f"{problem}, so {effect}", "give it as a quoted string")
    name = document.keys.get("name")
    if isinstance(name, str) and not is_plugin and (problem := _find_name_problem(name)):
        message = f"`name` {problem}, so Claude Code skips this agent"
        yield document.make_finding("name", "unknown-value", message, "use a short name such as `api-reviewer`")


def _find_name_problem(name: str) -> str:
    if name.startswith("-"):
        return "starts with `-`"
    if ":" in unicodedata.normalize("NFKC", name):
        return "contains `:`"
    return f"is longer than {HOST.max_name_length} characters" if len(name) > HOST.max_name_length else ""
