"""Remove the secrets from a shell command, and keep the command runnable."""

import re

from team_creator.util.redact.rules import URL_PASSWORD
from team_creator.util.redact.text import Secret, find_secrets
from team_creator.util.redact.values import get_prefix

# These values protect nothing, and a test suite may not start without them.
_TEST_VALUES = frozenset({"test", "testing", "dummy"})
_QUOTED_OR_ESCAPED = r"""\\.|'[^']*+'|"(?:[^"\\]|\\.)*+"|(?P<open_quote>["'])"""


def redact_command(command: str) -> tuple[str, tuple[str, ...]]:
    """Return `command` with a variable reference in place of each secret, and the names of those variables."""
    pieces, offset = [], 0
    values_by_name: dict[str, str] = {}
    for secret in find_secrets(command):
        start, end = _get_value_span(command, secret)
        value = command[start:end]
        if value in _TEST_VALUES:
            continue
        prefix = get_prefix(command, start)
        if expansion := re.search(r"\$\{(\w+)(:?[-=]|:)\Z", prefix):  # `${NAME:-secret}` only loses its default
            name, start, reference = expansion[1], start - len(expansion[2]), ""
        else:
            name = base_name = _choose_variable_name(prefix, secret)
            while values_by_name.get(name, value) != value:
                name = f"{base_name}_{len(values_by_name) + 1}" if name == base_name else f"{name}_"
            reference = f'"${{{name}}}"'
            quote = _find_open_quote(command[:start])
            if quote and command[start - 1] == quote == command[end : end + 1]:
                start, end = start - 1, end + 1
            elif quote:
                reference = f"'{reference}'" if quote == "'" else reference.strip('"')
        values_by_name[name] = value
        pieces += [command[offset:start], reference]
        offset = end
    return "".join(pieces) + command[offset:], tuple(values_by_name)


def _get_value_span(command: str, secret: Secret) -> tuple[int, int]:
    """Return the offsets of `secret` in `command`, excluding a URL's user name and any trailing shell syntax."""
    start, end = secret.start, secret.end
    if secret.kind == URL_PASSWORD:
        start = command.find(":", start, end) + 1 or start
    elif not _find_open_quote(command[:start]) and (operator := re.search(r"(?<!\\)(?:;|&&|\|)", command[start:end])):
        end = start + operator.start()
    return start, end


def _find_open_quote(command_prefix: str) -> str:
    """Return the quote character that is still open at the end of `command_prefix`, or an empty string."""
    matches = re.finditer(_QUOTED_OR_ESCAPED, command_prefix)
    return next((match["open_quote"] for match in matches if match["open_quote"]), "")


def _choose_variable_name(prefix: str, secret: Secret) -> str:
    """Return a variable name for `secret`: the assignment or long option that ends `prefix`, else the secret's kind."""
    if match := re.search(r"""(?:(?<![\w.-])(?:-D|--?)?([A-Za-z_][\w.-]*)=|--([a-z][\w-]*) )["']?\Z""", prefix):
        return re.sub(r"\W", "_", match[1] or match[2], flags=re.ASCII).upper()
    if match := re.search(r"""\b([A-Z]\w*)_(?:URL|URI|DSN)=\S*\Z""", prefix):
        return f"{match[1]}_PASSWORD"
    return "PASSWORD" if secret.kind.startswith("password") else "TOKEN"
