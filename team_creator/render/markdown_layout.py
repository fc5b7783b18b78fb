"""Lay out generated Markdown so that Prettier leaves it unchanged and markdownlint's structural rules pass."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from team_creator.model.output import Output

_PRETTIER_IGNORE = "<!-- prettier-ignore -->"
# Prompts have long lines and section tags, and no title.
_MARKDOWNLINT_DISABLE = "<!-- markdownlint-disable-file -->"

_FRONTMATTER = re.compile(r"(?:---\n.*?\n---\n)?", re.DOTALL)
# In CommonMark, a tag whose name has no underscore starts an HTML block, which formatters copy up to a blank line.
_BLOCK = re.compile(
    r"""^(?:
        (?P<verbatim> (?P<fence>`{3,}|~{3,})[^`\n]*\n (?:.*\n)*? (?:(?P=fence)[`~]*\n|\Z)
                    | </?[a-z]+>\n (?:.+\n)* | <!--.*-->\n (?:.+\n)* )
        | \#{1,6}\ .*\n
        | (?:(?:[-*+]|\d+\.)\ .*\n (?:[ \t]+\S.*\n)*)+
        | .+\n (?:(?![-*+]\ |1\.\ |\#{1,6}\ |```|~~~).+\n)*
    )""",
    re.MULTILINE | re.VERBOSE,
)
_CODE_OR_STRONG = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(?<!\S)\*\*\w[\w ,.'-]*(?<! )\*\*(?!\w)")
# Prettier escapes or respells these in prose.
_UNSTABLE_PROSE = re.compile(r"[*\\~|`\[\t]|(?<![^\W_])_|_(?![^\W_])|&#?\w+;|  | $|^[+>=]|^- [-+>#\d]", re.MULTILINE)


def lay_out_markdown(output: Output, uses_markdownlint: bool) -> Output:
    """Return `output` with one blank line between Markdown blocks.

    With `uses_markdownlint`, also add comments that disable markdownlint. Other file types are returned unchanged.
    """
    if not output.path.endswith(".md"):
        return output
    header = match[0] if (match := _FRONTMATTER.match(output.text)) else ""
    blocks = list(_split_blocks(output.text[len(header) :].removesuffix("\n") + "\n"))
    if output.mode == "block":  # the file is the user's, so a marker must not reach beyond the block
        if uses_markdownlint:
            blocks = ["<!-- markdownlint-capture --><!-- markdownlint-disable -->\n", *blocks]
            blocks.append("<!-- markdownlint-restore -->\n")
        return replace(output, text="\n".join(["", *blocks, ""]))
    markers = [f"{_MARKDOWNLINT_DISABLE}\n"] if uses_markdownlint else []
    return replace(output, text="\n".join(filter(None, [header, *markers, *blocks])))


def _split_blocks(body: str) -> Iterator[str]:
    for block in _BLOCK.finditer(body):
        is_unstable = not block["verbatim"] and _UNSTABLE_PROSE.search(_CODE_OR_STRONG.sub("x", block[0]))
        yield f"{_PRETTIER_IGNORE}\n{block[0]}" if is_unstable else block[0]
