"""Recognize read-only commands."""

from __future__ import annotations

import re

from team_creator.hook.arguments import SED_IN_PLACE, Arguments, parse_git_arguments, parse_sed_arguments
from team_creator.hook.rule_tables import matches_table
from team_creator.hook.shell import UNKNOWN_TEXT

_READ_ONLY_PROGRAMS = """: [ [[ basename bat cat cd cksum cloc cmp column comm cut df diff diffstat dirname du echo
    egrep exit expand expr false fgrep fmt fold free grep head hexdump id join jq less locale ls lsof md5sum mktemp more
    nl nproc od paste pgrep popd printenv ps pushd pwd read readlink realpath rev scc seq set sha1sum sha256sum
    sha512sum shasum sleep stat strings tac tail test tokei tr true type uname unset uptime wait wc whereis which whoami
    zcat zgrep"""
# Read-only programs, with the options that make them edit their input or run another program.
_UNSAFE_READER_OPTIONS = {
    "ag": "--pager",
    "base64": "",
    "date": "-s --set",
    "fd": "-x -X --exec --exec-batch",
    "file": "-C --compile",
    "printf": "-v",
    "rg": "--pre --hostname-bin",
    "sort": "--compress-program",
    "tree": "-R",
    "yq": "-i -s --inplace --split-exp",
}
_READER_VALUE_OPTIONS = {"fd": "-e -t -E", "rg": "-e -g -t -T", "sort": "-k -t", "tree": "-I -P", "date": "-I -d"}
_VERSION_QUERIES = ("python -V", "node -v", "npm -v", "pnpm -v", "yarn -v", "ruby -v", "php -v", "java -version")
# Queries of other programs, in the syntax of `rule_tables`.
_READ_ONLY_COMMANDS = """
gh glab: pr|mr|issue|run|workflow|release|repo|label|cache|ci view|list|ls|status|diff|checks|watch|trace; search;
  status; auth status !-t|--show-token; run download -D|--dir; api -X=GET|--method=GET;
  api !-X*|--method|-f|-F|--field|--raw-field|--input
docker: ps|images|logs|inspect|version|info|top|port; compose ps|logs|config|ls|images|top|version;
  volume|image|container|network ls|inspect
kubectl: get|describe|logs|explain|version|kustomize
npm pnpm yarn bun: ls|list|why|explain|view|info|outdated; pkg get; config get|list; audit !fix|--fix;
  workspaces list|info
pip: list|show|freeze|check
uv poetry pdm pipenv: tree|show|list|graph|check; pip list|show|freeze|tree|check; lock --check|--locked; env info
go: list|version|doc; env !-w|-u; mod graph|why|verify
cargo: tree|metadata|pkgid|version
bundle gem: list|info|show|outdated|check
composer: show|why|depends|outdated|licenses|validate|audit
dotnet: --info|--list-sdks; list; sln list
mix: deps|deps.tree|xref|phx.routes|ecto.migrations
rails rake: routes|about|notes|stats !db:*; db:migrate:status|db:version
artisan: route:list|migrate:status|about|list|schedule:list
manage.py django-admin: showmigrations|sqlmigrate|diffsettings
alembic: history|heads|current|show|branches
prisma: migrate status
make: -n|--dry-run
just task: -l|--list|--list-all|--summary|--show
tox nox: -l|--list|--listenvs|--list-sessions; list
xcodebuild: -list|-version|-showBuildSettings|-showsdks|-showdestinations
tar: -t|-tf|-tzf|-tvf|-tzvf|-ztf|--list !-x|-c
unzip: -l|-p
gzip gunzip: -c|-l
source .: *bin/activate|*Scripts/activate
team-creator: check|route|explain|impact
"""
_GIT_READ_ONLY_SUBCOMMANDS = """annotate blame cat-file check-attr check-ignore cherry count-objects describe diff
    diff-files diff-index diff-tree for-each-ref grep help log ls-files ls-remote ls-tree merge-base merge-tree name-rev
    range-diff rev-list rev-parse shortlog show show-branch show-ref status var verify-commit verify-tag version
    whatchanged"""
# Subcommands that are read-only with one of these first arguments. "" stands for no argument.
_GIT_READ_ONLY_FORMS = {
    "config": ("get", "list", "--get", "--get-all", "--get-regexp", "--list", "-l"),
    "lfs": ("ls-files", "status"),
    "notes": ("", "list", "show"),
    "reflog": ("", "show", "-n"),
    "remote": ("", "show", "get-url"),
    "stash": ("list", "show"),
    "submodule": ("", "status", "summary"),
    "worktree": ("list",),
}
_GIT_READ_ONLY_COMMANDS = """
git: symbolic-ref !-d|--delete; apply --check|--stat|--numstat !--apply; clean -n|--dry-run; format-patch --stdout;
  fsck !--lost-found; fetch !-f|--force|--upload-pack|--prune-tags|-P|-u
"""
_GIT_LISTING_OPTIONS = "-l --list --contains --no-contains --merged --no-merged --points-at"
_GIT_DISPLAY_OPTIONS = "-a -r -v -n --all --remotes --verbose --show-current --sort --format --no-color"
_SED_ADDRESS = r"(?:[\d$~+, !]|/(?:[^/\\]|\\.)*/I?)*"
_SED_SUBSTITUTION = r"s(?P<d>[^\w\s\\])(?:(?:(?!(?P=d))[^\\]|\\.)*(?P=d)){2}[gpiI\d]*"
_SED_FILTER_COMMAND = rf"{_SED_ADDRESS}(?:[{{}};\npPdDqnNgGhHxl=]|{_SED_SUBSTITUTION}|\Z)"
# An awk string, or a regular expression in a position where `/` cannot be a division.
_AWK_LITERAL = r'"(?:[^"\\]|\\.)*"|(?:^|(?<=[~(,!&|{};\n]))\s*/(?:[^/\\\n]|\\.)+/'


def is_read_only(program: str, arguments: list[str]) -> bool:
    """Return whether `program` with `arguments` writes nothing, ignoring output options such as `sort -o`."""
    is_installed = program.replace("-", "").isalnum()
    if program in _READ_ONLY_PROGRAMS.split() or (is_installed and arguments in (["--version"], ["--help"])):
        return True
    if " ".join([program, *arguments]) in _VERSION_QUERIES:
        return True
    if any(token.startswith(UNKNOWN_TEXT) or (token.startswith("-") and UNKNOWN_TEXT in token) for token in arguments):
        return False  # the token could expand to any option
    if program in _UNSAFE_READER_OPTIONS:
        parsed = Arguments(arguments, _READER_VALUE_OPTIONS.get(program, ""))
        return not parsed.has_option(_UNSAFE_READER_OPTIONS[program])
    if program in ("uniq", "xxd", "json.tool", "env"):  # a further operand is an output file or a command
        return len(Arguments(arguments, "-f -s -w -l").operands) <= (program != "env") and "-S" not in arguments
    if program == "git":
        return _is_git_read_only(parse_git_arguments(arguments))
    if program in ("awk", "gawk"):
        return _is_awk_read_only(Arguments(arguments, "-F -v"))
    if program == "sed":
        return is_sed_filter(arguments) and not parse_sed_arguments(arguments)[0].has_option(SED_IN_PLACE)
    if program == "gh" and arguments[:2] == ["api", "graphql"]:
        return not re.search(r"mutation|=@|--input", " ".join(arguments))
    return matches_table(_READ_ONLY_COMMANDS, program, arguments)


def _is_git_read_only(git: Arguments) -> bool:
    safe_settings = ("color.", "core.quote", "core.pager=cat", "diff.renames", "diff.algorithm", "log.")
    has_unsafe_setting = any(not setting.startswith(safe_settings) for setting in git.get_values("-c"))
    if not git.operands or has_unsafe_setting or git.has_option("--exec-path --config-env"):
        return False
    subcommand, *tokens = git.operands
    arguments = Arguments(tokens, "-e -S -G -L --sort --format --depth")
    if subcommand in ("branch", "tag"):
        allowed = f"{_GIT_LISTING_OPTIONS} {_GIT_DISPLAY_OPTIONS}".split()
        is_listing = not arguments.operands or arguments.has_option(_GIT_LISTING_OPTIONS)
        return is_listing and all(option in allowed for option, _ in arguments.options)
    if arguments.has_option("--open-files-in-pager --ext-diff" + " -O" * (subcommand == "grep")):
        return False
    if subcommand == "fetch" and any(":" in refspec for refspec in arguments.operands[1:]):
        return False  # the refspec updates a local ref
    if matches_table(_GIT_READ_ONLY_COMMANDS, "git", git.operands):
        return subcommand != "symbolic-ref" or len(arguments.operands) == 1
    first = next((token for token in tokens if not re.fullmatch(r"-v|--local|--global|--show-\w+|-\d+", token)), "")
    reads_setting = subcommand == "config" and tokens[-1:] == [first] and "." in first
    is_read_only_form = first in _GIT_READ_ONLY_FORMS.get(subcommand, ())
    return subcommand in _GIT_READ_ONLY_SUBCOMMANDS.split() or reads_setting or is_read_only_form


def is_sed_filter(tokens: list[str]) -> bool:
    """Return whether the sed script in `tokens` neither writes a named file nor runs a program."""
    arguments, scripts, _ = parse_sed_arguments(tokens)
    script, position = "\n".join(scripts), 0
    while position < len(script):
        match = re.compile(_SED_FILTER_COMMAND).match(script, position)
        if not match:
            return False
        position = match.end()
    return not arguments.has_option("-f --file")


def _is_awk_read_only(arguments: Arguments) -> bool:
    if not arguments.operands or any(name not in ("-F", "-v") for name, _ in arguments.options):
        return False
    code = re.sub(_AWK_LITERAL, "", arguments.operands[0]).replace("||", "")
    # `>` is a redirect inside a print statement, and a comparison elsewhere.
    return not re.search(rf"print[^;}}]*>|system|[|@{UNKNOWN_TEXT}]", code)
