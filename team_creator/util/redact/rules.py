"""The forms in which a secret appears in text.

Each pattern starts at a fixed word, and is possessive or bounded from there, so matching takes linear time.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from team_creator.util.redact.values import (
    NAME,
    Span,
    select_assigned_value,
    select_expansion_default,
    select_header_value,
    select_key_body,
    select_named_value,
    select_option_value,
    select_url_user,
    select_value,
)

URL_PASSWORD = "password in a URL"
_NAMED_VALUE, _COMMAND_PASSWORD, _HEADER = "password or key", "password in a command", "authorization header"


class Rule(NamedTuple):
    """A pattern for one form. Keywords of case-insensitive words omit `i`, whose Turkish forms do not fold to it."""

    kind: str
    keywords: list[str]  # `pattern` is compiled and run only if the case-folded text contains one of these
    pattern: str  # case-insensitive and multi-line
    select_span: Callable[[re.Match[str]], Span | None] = select_value


# The kind, keywords and case-sensitive pattern of each vendor's tokens.
_TOKEN_FORMATS = (
    ("AWS access key", "akia asia", r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}"),
    ("GitLab token", "glpat- glptt- gldt- glrt-", r"gl(?:pat|ptt|dt|rt)-[\w-]{20,}"),
    (
        "Slack token",
        "xox xapp- hooks.slack",
        r"xox[abeprs]-\d[\w-]{9,}|xapp-\d[\w-]{9,}|(?<=hooks\.slack\.com/services/)T[\w/]{20,}",
    ),
    ("Stripe key", "k_live_ k_test_ whsec_", r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}"),
    ("Google key", "aiza ya29. gocspx-", r"AIza[\w-]{35}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}"),
    ("model API key", "sk- hf_", r"sk-(?:ant|proj|svcacct|or)-[\w-]{20,}|sk-[A-Za-z0-9]{32,}|hf_[A-Za-z0-9]{30,}"),
    ("package registry token", "npm_ pypi- dckr_", r"npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{30,}|dckr_pat_[\w-]{20,}"),
    ("Atlassian token", "tt3", r"AT[AC]TT3[\w=-]{30,}"),
    ("SendGrid key", "sg.", r"SG\.[\w-]{22}\.[\w-]{43}"),
    ("Vault token", "hvs. hvb.", r"hv[sb]\.[\w-]{24,}"),
    ("JSON web token", "eyj", r"eyJ[\w-]{8,512}+\.eyJ[\w-]{4,}+\.[\w-]*"),
)

_KEY_HEADER = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_LINE_BREAK = r"""(?:\\[rn]|[\s"',>#-]){0,80}+"""  # with the markers of a diff, a quotation or a string
# The body ends at the footer or, in a truncated log, at the last Base64 line.
_KEY_BODY = rf"(?:(?!-----)[^()]){{8,}}+(?=-{{5,6}}END)|(?:{_KEY_LINE_BREAK}[A-Za-z0-9+/=]{{16,}}+)++"

_QUOTED = r"""(?P<quote>\\?["'])(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n])){1,4096}+)"""
_LITERAL = rf"(?:[bru@]|Secret(?:Str|String)?\(|Field\((?:default=)?|\"\"(?=\")|\[\]byte\()?{_QUOTED}"
_OPERAND = rf"""(?:{_QUOTED}|(?P<secret>[^\s"'`;&|-][^\s"'`]{{0,4096}}+))"""
_TYPE_ANNOTATION = r"(?::? ?&?(?:'static )?(?:str|string|SecretStr)\?? (?==)|\[\d{0,4}\])?"
_OPERATOR = r"(?P<operator>[ \t]{0,40}(?:[:?]=|=>|<-(?= )|=(?!=)|:(?!:))[ \t]{0,40})"
_UNQUOTED = r"""(?P<secret>[a-z_.]{1,80}+\(|[^\s"'`]{1,4096}+)"""  # stops at a call, whose arguments match on their own
_FALLBACK = r"\|\|=?|\?\?=?|\?:|or\b|\{(?= )|\.(?:unwrap_or|orElse|getOrElse)\(|\| ?default\(?"
_ACCESSOR = r"(?:env|get|fetch|define|default|property|put|set|config|variable|str|flag\.string)"
_SEPARATOR = r"[\s,{+-]{1,80}+"  # between two fields, with the markers of a diff
_ARGUMENTS = r"\b(?:[^\n|;&\\]|\\\r?\n?){0,200}?\s"

# Each pattern ends where the program expects a password.
_PASSWORD_OPTIONS = (
    (
        "mysql maria",
        rf"(?:mysql|mariadb)(?:-?(?:dump|admin|import|check))?(?=\s){_ARGUMENTS}-p(?!\d+:\d)",
    ),
    ("mysqladmin", rf"mysqladmin{_ARGUMENTS}password "),
    ("rabbitmqctl", r"rabbitmqctl (?:add_user|change_password) \S{1,64} "),
    ("sshpass", r"sshpass -p ?"),
    (
        "login mongo",
        rf"(?:(?:docker|podman|buildah|oc|az|cf|registry) login|"
        rf"\bmongo(?:sh|dump|restore|import|export)?(?= -| mongo)){_ARGUMENTS}-p (?!\d+:\d)",
    ),
    ("-cli", rf"(?:redis|valkey)-cli{_ARGUMENTS}(?:-a|--pass) "),
    ("sqlcmd zip", rf"(?:sqlcmd|zip){_ARGUMENTS}-P ?"),
    ("ldap", rf"ldap(?:search|add|modify|delete){_ARGUMENTS}-w "),
    ("pass", r"-(?:(?:store|key)pass |pass(?:in|out)? pass:)|\brequirepass "),
    ("htpasswd", r"htpasswd -(?=[a-zA-Z]{0,6}b)[a-zA-Z]{1,7} \S{1,200} (?:\S{1,64} )?(?=\S{1,200}(?:$| [|>&]))"),
    ("smb rpccl", rf"""(?:smbclient|rpcclient){_ARGUMENTS}(?:-U ?|--user[ =])["']?[\w.\\/@-]{{1,64}}%"""),
    ("curl", rf"""curl{_ARGUMENTS}(?:-u|--user)[ =]?["']?[\w.@-]{{1,64}}:"""),
    ("--password-stdin", r"echo (?:-n )?(?=\S{1,200} \|[^\n|]{1,200}--password-stdin)"),
)

# The keywords and pattern of each form in which a literal belongs to a secret's name.
_NAMED_VALUE_PATTERNS = (
    # getenv("DB_PASSWORD", "value"), define("DB_PASSWORD", "value")
    (
        "', \", (:",
        rf"""{_ACCESSOR}\(\s{{0,40}}["':][\w.:-]{{0,80}}?{NAME}["']?,"""
        rf"""\s{{0,40}}(?:default ?[=:] ?)?{_LITERAL}""",
    ),
    # process.env.DB_PASSWORD || "value"
    ("' \"", rf"""{NAME}["'\])]{{0,3}} ?(?:{_FALLBACK}) ?{_LITERAL}"""),
    # const password = `value`, unless it interpolates. Markdown has no assignment operator before a code span.
    ("`", rf"{NAME} ?:?= ?`(?P<secret>[^\s`$]{{1,4096}}+)`"),
    # A Groovy or Ruby call without parentheses, alone on its line: storePassword "value"
    ("' \"", rf"^[ \t+-]{{0,80}}+\w{{0,40}}?{NAME} {_QUOTED}(?=(?P=quote)\r?$)"),
    # setPassword("value"), PASSWORD('value')
    ("(' (\"", rf"(?:\b|set|with){NAME}\({_QUOTED}(?=(?P=quote)\))"),
    # #define DB_PASSWORD "value", ENV DB_PASSWORD value, npm config set _authToken value
    (
        "#def env set conf --global",
        rf"(?:#define|(?-i:\bENV|\bsetenv|\bset -g?x|\bconfig(?:ure)? set|--global)) "
        rf"\S{{0,120}}?{NAME} {_OPERAND}",
    ),
    # <password>value</password>, <property name="db.password">value</property>
    (
        "</",
        rf"""<(?:[\w:.-]{{0,60}}?|\w{{1,40}} (?:name|key)=["'][\w:.-]{{0,80}}?){NAME}["']?"""
        rf"""(?: [^<>\n]{{0,80}})?>\s{{0,80}}+"""
        r"(?:<!\[CDATA\[)?(?P<secret>[^<\s](?:[^<\]\n]|\](?!\]>)){0,4096}+)(?=(?:\]\]>)?\s{0,80}</)",
    ),
    # <key>password</key><string>value</string>
    (
        "</key </name </param",
        rf"{NAME}</(?:key|name|param-name)>[\s+-]{{0,80}}+"
        r"<(?:string|value|param-value)>(?P<secret>[^<\n]{1,4096}+)",
    ),
    # A name field and then a value field, in YAML, JSON, XML or HCL.
    (
        "value default",
        rf"""{NAME}\\?["']?{_SEPARATOR}"""
        rf"""(?:(?:type|description|sensitive) {{0,20}}=[^\n]{{1,200}}+{_SEPARATOR}){{0,3}}"""
        rf"""\\?["']?(?:(?:parameter)?value|default)\\?["']? {{0,20}}[:=] ?{_OPERAND}""",
    ),
    # ["--password", "value"]
    ("\"-- '--", rf"""--[a-z-]{{0,40}}?{NAME}["'], ?(?!["']-){_QUOTED}"""),
    # A YAML scalar on the line after its key.
    (":", rf"{NAME}: ?(?:[>|]-?)?\r?\n[ +-] {{1,80}}+(?P<secret>(?=[^\s\d]{{0,200}}+\d)[\w+/=!@-]{{6,4096}}+)\r?$"),
    # A value field and then a name field.
    (
        "value",
        rf"""\bvalue["']?[:=] ?{_OPERAND}"""
        rf"""(?=["']?,?\s{{1,80}}+["']?(?:name|key)["']?[:=] ?["']?[\w.-]{{0,80}}?{NAME}\b)""",
    ),
)

RULES = (
    Rule("private key", ["private key"], rf"(?-i:{_KEY_HEADER}\s*+(?P<secret>{_KEY_BODY}))", select_key_body),
    *(Rule(kind, keywords.split(), rf"(?a-i:\b(?P<secret>{token}))") for kind, keywords, token in _TOKEN_FORMATS),
    # A password with an unescaped slash. Digits after the colon are a port.
    Rule(URL_PASSWORD, ["://"], r"""://(?P<secret>\w{1,64}+:(?![\d$<{])[^\s"'`@]{1,256}+)@(?=\w)""", select_url_user),
    Rule(URL_PASSWORD, ["://"], r"""://(?P<secret>[^\s/"`]{1,2048})@(?=[\w\[$/])""", select_url_user),
    Rule(
        _NAMED_VALUE,
        ["@tcp", "@unix(", "@(", "@/"],
        r"""(?<![^\s"'`=(])\w[\w.-]{0,64}+:(?!//)(?P<secret>[^\s"'`]{1,256})@(?:(?:tcp[46]?|unix)?\(|/\w)""",
    ),
    Rule(
        _NAMED_VALUE,
        ["oracle:", "sqlplus", "expdp", "impdp"],
        r"""(?:oracle:(?:thin|oci8?):|(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}/(?P<secret>[^\s"'`@]{1,256}+)""",
    ),
    Rule(
        _HEADER,
        ["author", "bearer"],
        r"""(?:(?P<header>authorization["']?(?:[:=,]| =>) ?["']?(?:bearer|basic|token|apikey|bot))|\bbearer) """
        r"(?P<secret>[\w.~+/=-]{6,})",
        select_header_value,
    ),
    Rule(
        _HEADER,
        ["-key:", "-token:", "-secret:"],
        r"\b(?:x-[a-z-]{0,30}(?:api-key|auth-key|token|secret)|private-token): (?P<secret>[\w.~+/=-]{6,}+)(?![(\[])",
    ),
    Rule(_HEADER, ["author"], r"authorization: (?P<secret>(?=[^\s\d]{0,200}+\d)[\w~+/=-]{12,}+)(?! \w)"),
    Rule(
        _NAMED_VALUE,
        ["auth=", "sig=", "signature="],
        r"""[?&](?:auth|sig|[\w-]{0,8}signature)=(?P<secret>[^\s&"'`]{8,})""",
    ),
    Rule(
        _NAMED_VALUE,
        ["auth", "getconn"],
        rf"""(?:auth=?\(|getConnection\([^,\n]{{1,200}}+, ?)["'][\w.@-]{{1,64}}["'], ?{_QUOTED}""",
    ),
    # STRIPE_KEY=value. Any name can end in `key` (`SORT_KEY`), so the value must be long and mix letters with digits.
    Rule(
        _NAMED_VALUE,
        ["_key"],
        r"""(?-i:(?<!CACHE)(?<!PUBLIC)(?<!PUBLISHABLE)_KEY)["']? ?[:=] ?["']?"""
        r"(?P<secret>(?=[a-z]{0,200}+\d)(?=\d{0,200}+[a-z])[a-z0-9]{12,4096}+[\w+/=-]{0,4096}+)(?![.(\[])",
    ),
    Rule("cookie", ["cook"], r"""cookie: (?P<secret>[\w.-]{1,64}=[^\n"'`]{8,})"""),
    *(
        Rule(_COMMAND_PASSWORD, keywords.split(), rf"(?-i:{option}){_OPERAND}")
        for keywords, option in _PASSWORD_OPTIONS
    ),
    Rule(_COMMAND_PASSWORD, ["--"], rf"(?P<option>--[a-z-]{{0,40}}?){NAME} {_OPERAND}", select_option_value),
    # SQL. Lower-case `password 'value'` needs its statement, because prose has the same form.
    Rule(
        _NAMED_VALUE,
        ["dent", "password"],
        rf"(?:identified (?:with \w{{1,40}} )?by|(?-i:PASSWORD)|"
        rf"(?:create|alter) (?:user|role) [^\n;]{{1,120}}?password)"
        rf" (?:[EN](?='))?(?:{_QUOTED}|(?-i:(?<=IDENTIFIED BY ))(?!PASSWORD|RANDOM)(?P<secret>\w{{1,128}}+))",
    ),
    # .netrc
    Rule(
        _NAMED_VALUE,
        ["password"],
        r"(?:\bmachine \S{1,255}+|\bdefault)[\s+-]{1,40}+"
        r"(?:login \S{1,255}+[\s+-]{1,40}+|(?<=\w )(?=password \S+ login ))"
        r"password (?P<secret>[^\s\"'`]{1,4096}+)",
    ),
    # .pgpass
    Rule(
        _NAMED_VALUE,
        [":543", ":*:"],
        r"^[+-]?[\w.*-]{1,255}+:(?:543\d|\*):[\w*-]{1,64}+:[\w*-]{1,64}+:(?P<secret>\S++)",
    ),
    Rule(
        _NAMED_VALUE,
        ["${"],
        r"\$\{(?P<variable>[\w.-]{1,80}(?=:)|\w{1,80}+)(?::?[-=]|:(?![-=?+]))(?P<secret>[^}\n]{1,512}+)\}",
        select_expansion_default,
    ),
    *(Rule(_NAMED_VALUE, keywords.split(), pattern, select_named_value) for keywords, pattern in _NAMED_VALUE_PATTERNS),
    Rule(
        _NAMED_VALUE,
        ["=", ":", "<-"],
        rf"""{NAME}\\?["'\]*`]{{0,2}}{_TYPE_ANNOTATION}{_OPERATOR}(?:{_LITERAL}|{_UNQUOTED})""",
        select_assigned_value,
    ),
)
