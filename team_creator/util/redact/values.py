"""Decide whether a matched value is a secret, or is code, a type, a label or a placeholder."""

import re
from functools import cache

REDACTED = "[REDACTED]"

type Span = tuple[int, int]

_PASSWORD = (
    r"pass(?:word|wd|phrase)|(?<=[_;.])p(?:wd|ass)|"
    r"(?<![\w$-])(?<!\w )(?-i:pwd|pass|PASS(?==))|(?<= )(?-i:PASS|pwd)(?==)|(?<=[a-z])(?-i:Pwd)|(?<=db)pass|secret"
)
_KEY = r"(?:api|access|account|app|auth|encryption|hmac|jwt|license|master|private|secret|signing)[_-]?key(?:_base)?"
# An environment variable's name may continue (`SECRET_ENV`), unless the rest describes the secret (`PASSWORD_FILE`).
_METADATA = (
    "FILE|PATH|DIR|NAME|ID|ARN|REF|UR[LI]|ENDPOINT|HOST|USER|TYPE|MODE|METHOD|FIELD|HEADER|PREFIX|LEN|SIZE|COUNT|MIN|MAX|"
    "LIMIT|EXPIR|TTL|TIME|LIFE|RESET|POLICY|HASHER|VALIDAT|ALG|BACKEND|PROVIDER|MANAGER|STORE|VERSION|RE[GQ]|PATTERN|"
    "ERROR|MESSAGE|LABEL|PROMPT|COMMAND|CMD|SCOPE|ISSUER|AUDIENCE|ENABLE|DISABLE"
)
_QUALIFIER = rf"(?P<qualifier>(?-i:(?:_(?!{_METADATA})[A-Z0-9]{{1,20}}+){{1,3}}+))?"
# The end of a name that holds a secret. A `weak` name often holds something else, such as a lexer's token.
NAME = rf"(?P<name>{_PASSWORD}|{_KEY}|(?P<weak>token|credentials?|_auth)){_QUALIFIER}"

_PLACEHOLDER = (
    r"\$[{(A-Za-z_].*|\?[a-z]+|\$\d|[<{\[(%].*|#\{.*|@[\w.]+@|[*x.…•#_?|>=-]*|[^\x00-\x7f]+|(?:your|my)[_ -].*|"
    r".*\.\.\.|[01]|true|false|null|none|nil|undefined|yes|no|required|optional|redacted|bearer|"
    r"[~^]\d+(?:\.\d+){1,2}|(?-i:[.~]{0,2}/[a-z0-9_./-]*)"
)
_TYPE = r"str|string|text|bytes|int|bool|boolean|number|any|unknown|object|secretstr|await|new"
_MEMBER = r"(?:\??\.|::|->)[a-z_]\w*"
_CODE = rf"[@:][a-z_]+|[&*@:!]?[a-z_]\w*(?:(?:{_MEMBER})+[!?]?|(?:{_MEMBER})*[(\[<].*)"
_SETTING_VALUE = r"\d{1,8}|dev(?:elopment)?|test(?:ing)?|staging|prod(?:uction)?|local|ci|on|off"
_PROSE = (
    r"flags?|options?|arg(?:ument)?s?|parameter|switch|value|is|was|to|and|or|for|with|if|in|on|as|when|instead|the"
)
_TASK_NAME = r"(?-i:[a-z]+\d{0,2}[a-z][a-z:_-]*)"  # the end of `npm run test:token:e2e`
_MIN_TOKEN_LENGTH = 20  # a URL's user name of this length, without a password, is a token
_PREFIX_LENGTH = 120


@cache
def compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


def get_prefix(text: str, offset: int) -> str:
    """Return the characters of `text` before `offset`, limited in length so that lookbehind takes constant time."""
    return text[max(0, offset - _PREFIX_LENGTH) : offset]


def _is_match(pattern: str, value: str) -> bool:
    return bool(compile_pattern(pattern).fullmatch(value))


def _is_preceded_by_pattern(pattern: str, match: re.Match[str]) -> bool:
    return bool(compile_pattern(rf"(?:{pattern})\Z").search(get_prefix(match.string, match.start())))


def _get_value_group(match: re.Match[str]) -> str:
    return "quoted" if match.groupdict().get("quoted") else "secret"


def select_value(match: re.Match[str]) -> Span | None:
    """Return the span of the `quoted` or `secret` group of `match`, or None if the value is a placeholder."""
    group = _get_value_group(match)
    return None if _is_match(_PLACEHOLDER, match[group]) else match.span(group)


def select_named_value(match: re.Match[str]) -> Span | None:
    """Return the span of the value for the `name` group of `match`, or None if it is a label or ordinary setting."""
    value = match[_get_value_group(match)]
    is_label = _is_match(r"[a-z _.:-]+", value) and (match["weak"] or match["name"].lower() in value.lower().split())
    is_concatenation = value[0] in " ,)"  # the quote closed a string: "password=" + value
    is_setting = match["qualifier"] and _is_match(_SETTING_VALUE, value)
    return None if is_concatenation or is_setting or (is_label and not match["name"].isupper()) else select_value(match)


def select_key_body(match: re.Match[str]) -> Span | None:
    body, start = match["secret"], match.start("secret")
    return None if REDACTED in body else (start, start + len(body.rstrip()))


def select_url_user(match: re.Match[str]) -> Span | None:
    user, colon, password = match["secret"].partition(":")
    if _is_match(r"\$\{\w+:[^}]*\}.*", match["secret"]):  # that colon belongs to `${USER:-app}`
        _, colon, password = match["secret"].partition("}:")
    is_token = len(user) >= _MIN_TOKEN_LENGTH and any(map(str.isdigit, user)) and not _is_match(_PLACEHOLDER, user)
    return match.span("secret") if is_token or (colon and not _is_match(_PLACEHOLDER, password.lstrip("'"))) else None


def select_header_value(match: re.Match[str]) -> Span | None:
    """Return the span of the credential in the HTTP header `match`, or None for prose (`Bearer authentication`)."""
    return select_value(match) if match["header"] or not _is_match(r"[a-z./-]+=?", match["secret"]) else None


def select_expansion_default(match: re.Match[str]) -> Span | None:
    """Return the span of `default` in a `${NAME:-default}` match if NAME or its key names a secret, else None."""
    is_secret = _is_match(rf".*{NAME}", match["variable"]) or _is_preceded_by_pattern(
        rf"""{NAME}["']? ?[:=] ?["']?""", match
    )
    is_substring = _is_match(r" ?-?\d{1,2}(?::-?\d+)?", match["secret"])
    return select_value(match) if is_secret and not is_substring else None


def select_option_value(match: re.Match[str]) -> Span | None:
    """Return the span of the value in `match`, an option such as `--password`, or None if the value is no secret.

    Prose, metavariables and names of secrets are not secrets.
    """
    value = match["secret"] or ""
    is_reference = match["name"].lower() == "secret" and match["option"] == "--" and not _is_match(r"\w*\d\w*", value)
    is_metavariable = _is_match(r"(?-i:[A-Z_]+)[],.]?", value)
    if (
        is_reference
        or is_metavariable
        or _is_match(_PROSE, value)
        or _is_match(r"--(?:no|ask|show|prompt)-.*", match[0])
    ):
        return None
    return select_named_value(match)


def select_assigned_value(match: re.Match[str]) -> Span | None:
    """Return the span of the value in a `name = value` or `name: value` match, or None for code, types and prose."""
    if _is_preceded_by_pattern(r"\$\{[\w.-]*", match):  # `select_expansion_default` handles it
        return None
    if match["quoted"]:
        return select_named_value(match)
    is_in_list = _is_preceded_by_pattern("[?&;]", match) or "&" in match["secret"]
    value = compile_pattern(r"[&;]\w[\w ]*=").split(match["secret"], 1)[0] if is_in_list else match["secret"]
    value = value.rstrip(",;:.)}\\")
    span = match.start("secret"), match.start("secret") + len(value)
    is_code, is_variable = _is_match(_CODE, value), match["name"].isupper()
    if _is_match(_PLACEHOLDER, value) or (is_code and (value[-1] in "([" or match["name"] in value)):
        return None
    if match["qualifier"] and _is_match(_SETTING_VALUE, value):
        return None
    if match["operator"] == "=" and (is_variable or is_in_list or _is_preceded_by_pattern(r"(?<!\S)-[\w.:-]+", match)):
        return span
    is_task = (
        match["operator"] == ":" and _is_preceded_by_pattern(r"\w[ :][\w:-]*", match) and _is_match(_TASK_NAME, value)
    )
    if is_code or is_task:
        return None
    if not _is_match(r"[a-z_-]+", value):
        return None if match["weak"] and _is_match(r"\d{1,8}|\W+", value) else span
    # A plain word counts only if it ends a line of configuration, or another `key=value` pair follows it.
    is_setting = match["operator"].strip() == ":" or match["operator"] == "=" or is_variable
    is_last = compile_pattern(r"[ \t]*(?:\r?$|#)|[ ;]\w+=").match(match.string, span[1])
    is_name = value.lower().endswith(match["name"].lower()) or _is_match(_TYPE, value)
    return span if is_setting and is_last and not is_name and (is_variable or not match["weak"]) else None
