"""Parse git URLs, separating their credentials so that those are never displayed."""

import re
from urllib.parse import unquote

from team_creator.errors import InputError
from team_creator.model.base import Value

PROTOCOLS = ("https", "http", "ssh", "git", "file")

_WITH_SCHEME = re.compile(r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?P<authority>[^/]*)(?P<path>.*)", re.I | re.S)
# Matches `git@host:path`. A single letter before the colon is a Windows drive.
_SCP_LIKE = re.compile(r"(?:\w[\w.-]*@)?\w[\w.-]+:(?![:-])[^@\s]+")
_HOST = re.compile(r"(?:\w[\w.-]*|\[[0-9a-f:.]+\])(?::\d*)?", re.I)


class Credentials(Value, frozen=True):
    origin: str  # the scheme, host and port that the credentials apply to
    user: str  # often an access token
    password: str

    def __repr__(self) -> str:
        """Return a representation without the credentials, because Dask logs the arguments of a failed task."""
        return "Credentials(...)"


class Remote(Value, frozen=True):
    url: str  # without credentials
    login: Credentials | None = None

    @property
    def identity(self) -> str:
        return self.url.rstrip("/").removesuffix(".git").rstrip("/")

    @property
    def path_segments(self) -> list[str]:
        """The segments of the URL. The last segment is the directory name that `git clone` would use."""
        path = unquote(self.identity) if self.url.startswith("file:") else self.identity
        return [segment for segment in re.split(r"[/:\\]", path) if segment.strip(".")]


def parse_url(text: str) -> Remote | None:
    """Parse `text` as a git URL, or return None if it is not a URL.

    Raise InputError for an unsupported URL. The error message omits `text`, which may contain credentials.
    """
    match = _WITH_SCHEME.fullmatch(text)
    if not match:
        return Remote(text) if _SCP_LIKE.fullmatch(text) else None
    scheme, path = match["scheme"].lower(), match["path"]
    if scheme not in PROTOCOLS:
        raise InputError(f"a URL must start with one of {', '.join(f'{name}://' for name in PROTOCOLS)}")
    if not unquote(text).isprintable():
        raise InputError("the URL contains a control character")
    if scheme == "file":
        return Remote(f"file://{match['authority']}{path}")
    userinfo, _, host = match["authority"].rpartition("@")
    # An `@` in the path may terminate a password that contains a slash.
    if re.search("[@?#]", path) or not _HOST.fullmatch(host):
        raise InputError("not a git URL: it needs a host and no query, and `/` or `@` in a name must be %-encoded")
    user, _, password = map(unquote, userinfo.partition(":"))
    if scheme == "ssh" and user:
        if password or not re.fullmatch(r"\w[\w.@-]*", user):
            raise InputError("an ssh:// URL takes a plain user name and no password")
        return Remote(f"ssh://{userinfo}@{host}{path}")
    origin = f"{scheme}://{host}"
    return Remote(origin + path, Credentials(origin, user, password) if userinfo else None)


def strip_credentials(text: str) -> str:
    """Mask anything in the unparsed URL `text` that could be credentials, and drop its query string."""
    return re.sub(r"^([\w+.-]+://)?.*@", r"\1***@", text, flags=re.S).partition("?")[0]
