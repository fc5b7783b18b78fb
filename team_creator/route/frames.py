"""Parse Python, Node, JVM, Go, Rust, Ruby, .NET and PHP stack traces."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from team_creator.model.base import Value

_MAX_PATH_LENGTH = 500
_ANSI_COLOR = re.compile(r"\x1b\[[\d;]{0,20}m")
_PYTHON_FRAME = re.compile(rf'File "(?P<path>[^"]{{1,{_MAX_PATH_LENGTH}}})", line (?P<line>\d{{1,9}})')
_JVM_FRAME = re.compile(
    rf"(?<![\w$.])(?P<member>[\w$.]{{1,{_MAX_PATH_LENGTH}}}\.[\w$<>-]{{1,200}})"
    r"\((?P<path>[\w$-]{1,200}\.(?:java|kt|scala|groovy))(?::(?P<line>\d{1,9}))?\)"
)
# The suffix of a path in other languages: an optional URL query, then `:12`, `(12)`, `:line 12` or ` on line 12`.
_PATH_END = re.compile(r"(\.[A-Za-z]\w{0,9})(?:\?[\w=&.-]{0,100})?(?::line |:|\(| on line )(\d{1,9})")
# A path may contain spaces only if one of these delimiters marks its start.
_MARKED_START = re.compile(r"(?:^\s*|\(|(?:\bat|\bin|\bfrom|#\d+) )(?=/|[A-Za-z]:\\)")
_WORD_BREAK = re.compile(r"""[\s"'`]|(?<![/\\])[(\[]|@(?=\w+://)""")
_URL_START = re.compile(r"[\w-]+://[^/]*")


class Frame(Value, frozen=True):
    path: str  # as in the trace, with forward slashes
    line: int | None = None
    package: str | None = None  # JVM frames only; `path` is derived from it


def parse_frames(trace: str) -> list[Frame]:
    """Return the unique frames of `trace`, innermost first."""
    # A trace inside a JSON log line has its line breaks and quotes escaped.
    if "\\n " in trace or "\\n\\t" in trace or "\\n#" in trace:
        for escaped, plain in (("\\\\", "/"), ("\\n", "\n"), ("\\t", "\t"), ('\\"', '"'), ("\\/", "/")):
            trace = trace.replace(escaped, plain)
    lines = dict.fromkeys(_ANSI_COLOR.sub("", trace).replace("\N{NO-BREAK SPACE}", " ").splitlines())
    frames = [frame for line in lines for frame in _parse_line(line)]
    python_frames = [frame for frame in frames if frame.path.endswith(".py")]  # Python prints the innermost frame last
    return list(dict.fromkeys([*reversed(python_frames), *frames]))


def _parse_line(line: str) -> Iterator[Frame]:
    if match := _PYTHON_FRAME.search(line):
        yield Frame(match["path"].replace("\\", "/"), int(match["line"]))
    elif "at " in line and (match := _JVM_FRAME.search(line)):
        segments = match["member"].split(".")[:-2]
        yield Frame("/".join([*segments, match["path"]]), int(match["line"] or 0) or None, ".".join(segments))
    else:
        start = 0
        for end in _PATH_END.finditer(line):
            if path := _extract_trailing_path(line[max(start, end.start() - _MAX_PATH_LENGTH) : end.end(1)]):
                yield Frame(path, int(end[2]))
            start = end.end()


def _extract_trailing_path(text: str) -> str:
    starts = [match.end() for match in _MARKED_START.finditer(text)]
    path = (text[starts[-1] :] if starts else _WORD_BREAK.split(text)[-1]).replace("\\", "/")
    if url := _URL_START.match(path):
        return unquote(path[url.end() :])
    return path
