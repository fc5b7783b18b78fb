"""Recognize test, lint and type-check commands. `effects` decides whether an invocation also rewrites files."""

from __future__ import annotations

import re

from team_creator.hook.arguments import Arguments
from team_creator.hook.effects import is_artifact, is_task_runner, list_task_names, split_task_name
from team_creator.hook.rule_tables import matches_table

# In the syntax of `rule_tables`. The row `*` applies to any installed program or binstub that is not a task runner.
_CHECK_COMMANDS = """
pytest py.test unittest doctest nose2 behave mypy dmypy pyright basedpyright pytype pylint flake8 pyflakes pycodestyle
  pydocstyle pydoclint bandit vulture deptry lint-imports pip-audit radon xenon interrogate slotscheck mypy.stubtest
  py_compile compileall black isort yapf autopep8 autoflake docformatter djlint mdformat validate-pyproject: +
ruff: check|format|rule|config|linter
ty pyrefly pyre zuban tach: check
coverage: report|html|xml|json
manage.py django-admin django: test|check|validate_templates; makemigrations --check|--dry-run; migrate --check|--plan
alembic: check
twine: check
hatch rye: test; fmt --check
jest mocha ava jasmine tap uvu karma eslint oxlint oxfmt stylelint prettier standard xo knip depcheck madge publint attw
  svelte-check markdownlint-cli markdownlint-cli2 cspell tsd type-coverage commitlint depcruise htmlhint: !--init|init
vitest: !init
tsc vue-tsc tsgo: --noEmit|--showConfig|--listFilesOnly
biome @biomejs/biome: check|lint|format|ci
playwright cypress: test|run
next nuxt nuxi astro ng react-scripts vue-cli-service expo ember: lint|test|typecheck|check|test:unit
node tsx: --test|--check|-c
deno: test|lint|check|fmt
bun: test
flow dprint: check|status
prisma drizzle-kit: validate|check; format --check
go: test|vet; build ./...|*/...; build -o; mod tidy -diff|--diff
gofmt gofumpt goimports staticcheck govulncheck gosec revive errcheck gotestsum ginkgo deadcode cover:
  !bootstrap|generate
golangci-lint: run|fmt|linters|config
cargo: test|t|check|c|clippy|fmt|build|b|doc|bench|nextest|audit|deny|machete|udeps|miri;
  llvm-cov|tarpaulin|semver-checks; insta test; hack check|test|clippy; sqlx prepare --check
rustfmt: --check
rspec rubocop standardrb brakeman reek erb_lint erblint haml-lint slim-lint cucumber bundler-audit bundle-audit: +
srb steep packwerk: tc|check|validate
rails rake: test|test:*|spec|spec:*|rubocop|zeitwerk:check !*:*prepare
ruby: -c; *_test.rb|*_spec.rb
phpunit pest paratest phpstan psalm phpcs phpmd behat phpspec pint parallel-lint deptrac: +
php-cs-fixer: check; fix --dry-run
rector: --dry-run
codecept: run
artisan: test
console: lint:*|debug:*|*:schema:validate
php: -l
mix: test|credo|dialyzer|compile|format|sobelow|coveralls*; --check-*
dotnet: test|build|format; csharpier
dart flutter: test|analyze|format
swift zig: test|build; fmt --check
swiftlint swiftformat ktlint detekt checkstyle ctest clang-tidy clang-format cppcheck cpplint luacheck stylua busted: +
bazel bazelisk meson stack cabal lein gleam forge xcodebuild: .. test
shellcheck shfmt bats hadolint actionlint zizmor yamllint ansible-lint codespell typos vale tflint tfsec checkov
  kubeconform editorconfig-checker markdownlint doc8 rstcheck: +
bash sh zsh: -n
sqlfluff buf helm taplo spectral redocly: lint|breaking|template|check|fmt|format
terraform tofu terragrunt: validate|fmt
semgrep gitleaks trivy: scan|detect|fs|config
*: --check; check|lint|analyze|analyse|typecheck
"""
# Build tools whose task names are fixed by plugins, so that a name is evidence of what a task does.
_BUILD_TOOLS = ("gradle", "gradlew", "mvn", "mvnw", "sbt")
_BUILD_TOOL_TASK_WORDS = "assemble build classes clean compile dependencies dependency help package projects tasks"
_BUILD_TOOL_VALUE_OPTIONS = "-pl -P -T -f -s -p -x --tests --projects --configuration --console --max-workers"
_CHECK_WORDS = """analyse analyze check checks checkstyle clippy cov coverage detekt e2e eslint lint linter mypy pmd
    pyright spec spotbugs test tests tsc type typecheck types typing unit validate verify vet"""
_WRITING_WORDS = "baseline build create dump gen generate init install record setup sync update write"
_TEST_RUNNER_SCRIPT = r"(?:.*/)?run_?tests\.py"
_REPORT_OPTIONS = """-o --out --outDir --outFile --output --output-file --outputFile --junitxml --junit-xml --log-junit
    --basetemp --html --report-file -coverprofile -cpuprofile -memprofile"""
_REPORT_FORMATS = r"[a-z-]+|.*=.*"  # values of `-o` and `--output` that select a format or a setting
# Options that make some tool rewrite files. A task passes its arguments to a tool that the guard cannot see.
_FORWARDED_REWRITING_OPTION = r"-[aAuw]|--no-(?:check|dry-run)|--?(?!no-)(?:\w+-)?(?:update|fix|write|auto)(?:[-=].*)?"
_REDIRECTING_VARIABLE = r"(?:PATH|BASH_ENV|LD_\w+|DYLD_\w+|GIT_\w+|\w*(?:PAGER|CONFIG_PATH)|MAKEFLAGS)=(?!cat$|$)"


def is_check_name(name: str) -> bool:
    """Return whether the task `name` has a check word such as `test` and no modifying word such as `generate`."""
    words = set(split_task_name(name))
    return not words.isdisjoint(_CHECK_WORDS.split()) and words.isdisjoint(_WRITING_WORDS.split())


def is_check_tool(program: str, arguments: list[str]) -> bool:
    """Return whether `program` with `arguments` tests, lints, type-checks or compiles. Side effects are ignored."""
    if program in _BUILD_TOOLS:
        tasks = Arguments(arguments, _BUILD_TOOL_VALUE_OPTIONS).operands
        return bool(tasks) and all(map(_is_build_tool_check, tasks))
    if program in ("tox", "nox"):
        selected = Arguments(arguments, "-e -s --session").get_values("-e -s --session")
        names = [name for names in selected for name in names.split(",")]
        return bool(names) and all(is_check_name(name) or re.match(r"py|\d", name) for name in names)
    if re.fullmatch(_TEST_RUNNER_SCRIPT, "".join(list_task_names(program, arguments))):
        return True
    is_tool = re.fullmatch(r"(?:(?:\./)?bin/)?[\w-]+", program) and not is_task_runner(program) and program != "git"
    return any(matches_table(_CHECK_COMMANDS, name, arguments) for name in ([program, "*"] if is_tool else [program]))


def _is_build_tool_check(task: str) -> bool:
    words = split_task_name(task.rpartition(":")[2] if task.startswith(":") else task)
    is_build = "".join(words[:1]) in _BUILD_TOOL_TASK_WORDS.split() and set(words[1:]).isdisjoint(
        _WRITING_WORDS.split()
    )
    return is_build or is_check_name(" ".join(words))


def list_report_paths(arguments: list[str]) -> list[str]:
    """Return the output paths in a check command's `arguments`, except build output and conventional reports."""
    tokens = [part for token in arguments for part in (token.split("=", 1) if token.startswith("-") else [token])]
    paths = []
    for option, value in zip(tokens, tokens[1:]):
        is_format = option in ("-o", "--output") and re.fullmatch(_REPORT_FORMATS, value)
        if option in _REPORT_OPTIONS.split() and not (is_format or value.startswith("-") or is_artifact(value)):
            paths.append(value)
    return paths


def forwards_rewriting_option(program: str, arguments: list[str]) -> bool:
    """Return whether `arguments` pass a file-rewriting option (`-u`, `ARGS=-u`) to a task or script."""
    names = list_task_names(program, arguments)
    if program in ("npm", "pnpm") and names:  # npm forwards only what follows `--`, and pnpm what follows the task
        separator = "--" if program == "npm" else names[0]
        arguments = arguments[arguments.index(separator) :] if separator in arguments else []
    values = (token if token.startswith("-") else token.partition("=")[2] for token in arguments)
    return any(re.fullmatch(_FORWARDED_REWRITING_OPTION, token) for value in values for token in value.split())


def redirects_execution(assignments: list[str]) -> bool:
    """Return whether one of the `NAME=value` `assignments` changes which program a command runs."""
    return any(re.match(_REDIRECTING_VARIABLE, assignment) for assignment in assignments)
