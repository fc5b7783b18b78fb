"""Reduce a file to a canonical form that only a change of formatting leaves equal.

Comments count as content in the files that users edit, so that no update drops one.
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any
lazy import ast

lazy import tree_sitter
lazy import tree_sitter_bash

from team_creator.write.text import hash_text, normalize_newlines, split_lines
lazy from team_creator.extract.toml_text import parse_toml
lazy from team_creator.util import frontmatter

# In the guard's ownership map and OpenCode's permission maps the last match wins, so key order has meaning.
_ORDERED_KEYS = ("ownership", "permission")
_HOOK_PYTHON_VERSION = (3, 9)

# The patterns are compiled on first use, since an unchanged team needs none of them.
_COMMENT = (
    r"""(?s)\"{3}(?:\\.|.)*?\"{3,5}|'{3}.*?'{3,5}"""
    r"""|:\s+(?:"(?:\\.|[^"\\\n]|\n[ \t])*"|'(?!'')(?:[^'\n]|''|\n[ \t])*')"""  # a formatter can fold a YAML value
    r"""|\B"(?:\\.|[^"\\\n])*"|\B'[^'\n]*'|(?<!\S)#([^\n]*)"""
)
_FENCE = r"\s*(`{3,}|~{3,})([^`]*)"
_BLOCK_START = r"(\s*)(?:([-*+])|(\d+[.)])|(#{1,6}))\s+"
_PROSE_TOKEN = r"(?<!`)((`+)(?!`).+?(?<!`)\2(?!`))|\\(?=[^\w\s]|_)|(_)|(\s+)"


def is_equivalent(path: str, left: str, right: str) -> bool:
    """Return whether the texts `left` and `right` of the file at `path` differ only in formatting."""
    return left == right or canonicalize_text(path, left) == canonicalize_text(path, right)


def compute_digest(path: str, text: str) -> str:
    """Return the digest to record for `text`. Only JSON is canonicalized: parsing a script is too slow for each run."""
    return hash_text(canonicalize_text(path, text) if path.endswith(".json") else text)


def matches_digest(path: str, text: str, digest: str) -> bool:
    return hash_text(text) == digest or compute_digest(path, text) == digest


@lru_cache(maxsize=8)  # one decision compares the same three versions several times
def canonicalize_text(path: str, text: str) -> str:
    """Return a formatting-independent form of `text`, parsed according to the extension of `path`.

    Text that cannot be parsed is equivalent only to identical text.
    """
    text = normalize_newlines(text)
    try:
        match path.rpartition(".")[2]:
            case "json" | "lock":
                value = _sort_keys(json.loads(text))
            case "toml":
                value = _sort_keys(parse_toml(text)), list_comments(text)
            case "md":
                value = _canonicalize_markdown(text)
            case "py":
                value = _canonicalize_python(text)
            case "sh":
                value = _canonicalize_shell(text)
            case _:
                return text
        return f"\0{value!r}"
    except ValueError, SyntaxError, RecursionError, MemoryError:  # Python's parser reports deep nesting as MemoryError
        return text


def _sort_keys(value: Any) -> Any:
    if isinstance(value, dict):
        ordered = {key for key in _ORDERED_KEYS if isinstance(value.get(key), dict)}
        return {key: value[key] if key in ordered else _sort_keys(value[key]) for key in sorted(value, key=str)}
    return [_sort_keys(item) for item in value] if isinstance(value, list) else value


def list_comments(text: str) -> list[str]:
    """Return the text of the comments in the YAML or TOML `text`, sorted."""
    comments = (match[1] for match in re.finditer(_COMMENT, text))
    return sorted(" ".join(comment.split()) for comment in comments if comment is not None)


def _canonicalize_markdown(text: str) -> object:
    if not text.startswith("---"):
        return canonicalize_prose(split_lines(text))
    keys, body = frontmatter.parse_document(text)
    return _sort_keys(keys), list_comments(frontmatter.split_document(text)[0]), canonicalize_prose(split_lines(body))


def canonicalize_prose(lines: Iterable[str]) -> tuple[str, ...]:
    """Return the blocks of the Markdown `lines`, with line wrapping, escapes and marker styles normalized."""
    blocks: list[tuple[str, list[str]]] = [("", [])]
    fence = ""
    for line in lines:
        delimiter = re.fullmatch(_FENCE, line)
        if delimiter and (not fence or (delimiter[1].startswith(fence) and not delimiter[2].strip())):
            fence = "" if fence else delimiter[1]
            blocks.append((f"```{delimiter[2].strip()}\n", []))
        elif fence:
            blocks.append((f"{line.rstrip()}\n", []))
        elif start := re.match(_BLOCK_START, line):
            marker = "-" if start[2] else "1." if start[3] else start[4]
            is_nested = len(start[1].expandtabs()) > 1
            blocks.append((f"{' ' * is_nested}{marker}\n", [line[start.end() :].strip()]))
        elif line.strip():
            blocks[-1][1].append(line.strip())
    return tuple(marker + re.sub(_PROSE_TOKEN, _respell_token, " ".join(text)) for marker, text in blocks)


def _respell_token(token: re.Match[str]) -> str:
    return token[1] or ("*" if token[3] else " " if token[4] else "")


def _canonicalize_python(text: str) -> str:
    # Parsed as bytes, so that an encoding declaration has the effect that it has when the script runs.
    tree = ast.parse(text.encode("utf-8", "surrogateescape"), feature_version=_HOOK_PYTHON_VERSION)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            node.value.value = " ".join(node.value.value.split())  # formatters reindent docstrings
    return ast.dump(tree)


def _canonicalize_shell(text: str) -> list[object]:
    root = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language())).parse(text.encode()).root_node
    if root.has_error:
        raise ValueError("invalid shell syntax")
    return list(_list_shell_nodes(root))


def _list_shell_nodes(parent: tree_sitter.Node) -> Iterator[object]:
    for node in parent.children:
        if node.type not in ("comment", ";"):
            is_leaf = node.type in ("string", "heredoc_body") or not node.children
            yield node.type, node.text if is_leaf else list(_list_shell_nodes(node))
