"""Parse a program's arguments into options and operands, as getopt does."""

from __future__ import annotations

import re

SED_IN_PLACE = "-i -I --in-place"
# Directories of installed programs. An executable anywhere else is a script, whatever its name.
_PROGRAM_DIRECTORY = (
    r"/(?:.*/)?s?bin|(?:.*/)?(?:\.bin|(?:vendor|\.?venv\w*|\.?env|go|\.cargo|\.tox/[^/]+)/(?:bin|Scripts))"
)
# Entry points that a framework or build tool generates inside the repository.
_ENTRY_POINTS = """artisan bundle cake console flyway golangci-lint gradlew manage.py mvnw pest php-cs-fixer
    phpcbf phpcs phpstan phpunit pint psalm rails rake rspec rubocop sail spark yii"""


class Arguments:
    """The options and operands in `tokens`.

    `value_options` lists the options that take a value. With `leading`, options end at the first operand.
    """

    def __init__(self, tokens: list[str], value_options: str = "", *, leading: bool = False) -> None:
        self.options: list[tuple[str, str]] = []
        self.operands: list[str] = []
        takes_value, remaining = value_options.split(), iter(tokens)
        for token in remaining:
            if token == "--":
                self.operands += remaining
            elif token.startswith("--") or token in takes_value:
                name, equals, value = token.partition("=")
                self.options.append((name, next(remaining, "") if name in takes_value and not equals else value))
            elif token.startswith("-") and token != "-":
                for index, letter in enumerate(token[1:], start=2):
                    if f"-{letter}" in takes_value:
                        self.options.append((f"-{letter}", token[index:] or next(remaining, "")))
                        break
                    self.options.append((f"-{letter}", ""))
            else:
                self.operands += [token, *remaining] if leading else [token]

    def get_values(self, names: str) -> list[str]:
        """Return the values of the options in `names`, a space-separated list. Abbreviated long options match too."""
        requested = names.split()
        return [
            value
            for name, value in self.options
            if name in requested or (len(name) > len("--x") and any(full.startswith(name) for full in requested))
        ]

    def has_option(self, names: str) -> bool:
        return bool(self.get_values(names))


def get_program_name(executable: str) -> str:
    """Return `executable` without its directory and version (`python` for `python3.15`). Keep a script's path."""
    directory, _, name = executable.rpartition("/")
    if directory and name not in _ENTRY_POINTS.split() and not re.fullmatch(_PROGRAM_DIRECTORY, directory):
        return executable
    name = name.removesuffix(".exe").removesuffix(".phar")
    return name.rstrip("0123456789.") if name.startswith(("python", "pip3", "php8")) else name


def parse_git_arguments(tokens: list[str]) -> Arguments:
    """Parse git's global options in `tokens`. The result's operands are the subcommand and its arguments."""
    return Arguments(tokens, "-C -c --git-dir --work-tree --namespace", leading=True)


def parse_sed_arguments(tokens: list[str]) -> tuple[Arguments, list[str], list[str]]:
    """Split the sed arguments `tokens` into options, scripts and input files."""
    # `-i` takes a backup suffix: attached in GNU sed, and a separate, usually empty, token in BSD sed.
    tokens = ["-i" if token.startswith("-i") else token for token in tokens if token]
    arguments = Arguments(tokens, "-e -f -l --expression --file")
    if arguments.has_option("-e -f --expression --file"):
        return arguments, arguments.get_values("-e --expression"), arguments.operands
    return arguments, arguments.operands[:1], arguments.operands[1:]
