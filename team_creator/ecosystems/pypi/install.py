"""Complete a Python install command, so that it provides the project and the tools of its checks."""

import re
from collections.abc import Iterator

from team_creator.ecosystems import Argv, PackageContext
from team_creator.ecosystems.pypi.requirements import normalize_name
from team_creator.extract.documents import Node, load_toml
from team_creator.model.paths import get_basename, get_parent, join_path, make_relative

# Each is installed by this name, so pip may be given it although the project does not declare it.
_INSTALLABLE_TOOLS = ("black", "flake8", "mypy", "nox", "pre-commit", "prek", "pyright", "pytest", "ruff", "tox")
_TEST_GROUPS = ("test", "tests", "testing")
_NAME = re.compile(r"[\w.-]*")
_INCLUDE = re.compile(r"(?m)^-r +(\S+)")
_LOCAL_PROJECT = re.compile(r"(?m)^(?:-e|--editable)? *\.(?:/?$|\[)")
_SUBPROJECT_EXTRAS = re.compile(r"(\./[\w./-]+)\[(.*)\]")

Option = tuple[str, str]  # the flag and the name that select a dependency group or an extra


def list_missing_arguments(context: PackageContext, argv: Argv, tools: Argv) -> Argv:
    """Return the arguments to append to the install command `argv` so that it also installs `tools`."""
    document = load_toml(context.repo, join_path(context.package.path, "pyproject.toml"))
    if "pip" in argv[:3]:
        return tuple(_list_pip_arguments(context, document, argv, tools))
    if document["tool"]["uv"]["conflicts"]:  # a further group could be incompatible with the selected ones
        return ()
    options = _read_install_options(document, argv[0])
    selected = {option for option in options if _is_option_installed(document, argv, option)}
    provided = _parse_names(document["project"]["dependencies"]).union(*(options[option] for option in selected))
    # Tests import more than their runner.
    added = [option for option in options if option[1] in _TEST_GROUPS][:1] * ("pytest" in tools)
    for tool in tools:
        if tool not in provided.union(*(options[option] for option in added)):
            added += [option for option, names in options.items() if tool in names][:1]
    return tuple(token for option in added if option not in selected for token in option)


def _parse_names(requirements: Node) -> set[str]:
    return {normalize_name(match[0]) for text in requirements.texts if (match := _NAME.match(text))}


def _read_group(groups: Node, name: str, ancestors: Argv = ()) -> set[str]:
    included = (entry["include-group"].text for entry in groups[name])
    nested = (_read_group(groups, other, (*ancestors, name)) for other in included if other and other not in ancestors)
    return _parse_names(groups[name]).union(*nested)


def _read_install_options(document: Node, manager: str) -> dict[Option, set[str]]:
    """Map each `(flag, name)` option of `manager` for a dependency group or extra to its dependency names."""
    flags = {
        "uv": ("--group", "--extra"),
        "poetry": ("--with", "--extras"),
        "pdm": ("-G", "-G"),
        "pip": ("--group", ""),
    }
    if manager not in flags:
        return {}
    (group_flag, extra_flag), groups = flags[manager], document["dependency-groups"]
    options = {(group_flag, name): _read_group(groups, name) for name, _ in groups.items()}
    for name, group in document["tool"]["poetry"]["group"].items() if manager == "poetry" else ():
        options.setdefault((group_flag, name), set()).update(key for key, _ in group["dependencies"].items())
    extras = document["project"]["optional-dependencies"].items()
    options |= {(extra_flag, name): _parse_names(entries) for name, entries in extras}
    return {option: names for option, names in options.items() if _NAME.fullmatch(option[1])}


def _is_option_installed(document: Node, argv: Argv, option: Option) -> bool:
    """Return whether the command `argv` installs the group or extra `option`, explicitly or implicitly."""
    flag, name = option
    groups, tokens = document["dependency-groups"], re.split("[ =,]", " ".join(argv[2:]))
    if name in tokens or ("--all-extras" if flag.startswith("--extra") else "--all-groups") in tokens:
        return True
    if flag == "--group":
        defaults = document["tool"]["uv"]["default-groups"].texts or ["dev"]
        installed = set().union(*(_read_group(groups, other) for other in (*defaults, *tokens)))
        return "all" in defaults or _read_group(groups, name) <= installed
    if flag == "--with":
        return not document["tool"]["poetry"]["group"][name]["optional"].boolean
    return flag == "-G" and bool(groups[name])


def _list_pip_arguments(context: PackageContext, document: Node, argv: Argv, tools: Argv) -> Iterator[str]:
    repo, directory = context.repo, context.package.path
    paths = [path for token in argv if (path := join_path(directory, token)) in repo.files]
    paths += [join_path(get_parent(path), name) for path in paths for name in _INCLUDE.findall(repo.read_text(path))]
    text = "\n".join((*argv, *map(repo.read_text, paths)))  # the arguments, and the requirements files that they name
    if "--hash=" in text:  # pip then rejects any requirement without a hash
        return
    has_metadata = document["project"] or document["tool"]["poetry"] or join_path(directory, "setup.cfg") in repo.files
    is_buildable = (document["build-system"] and has_metadata) or join_path(directory, "setup.py") in repo.files
    is_library = is_buildable and "requirements.txt" not in argv
    if is_library and not _LOCAL_PROJECT.search(text):
        yield from ("-e", ".")
    tokens, added = set(re.split(r"[\s\[\],<>=~;]", text.lower())), dict[Argv, None]()
    for match in filter(None, map(_SUBPROJECT_EXTRAS.fullmatch, argv)):
        project = load_toml(repo, join_path(directory, f"{match[1]}/pyproject.toml"))["project"]
        tokens.update(*(_parse_names(project["optional-dependencies"][name]) for name in match[2].split(",")))
    for tool in tools:
        sources = [item.location.path for item in context.package.dependencies if item.name == f"pypi:{tool}"]
        options = [option for option, names in _read_install_options(document, "pip").items() if tool in names]
        if (
            tool in tokens
            or any(name in tokens for _, name in options)
            or any(get_basename(path) in text for path in sources)
        ):
            continue
        if options and is_library:
            flag, name = options[0]
            added[(flag, name) if flag else ("-e", f".[{name}]")] = None
        elif sources and all(path.endswith(".txt") for path in sources):
            added["-r", make_relative(sources[0], directory)] = None
        elif tool in _INSTALLABLE_TOOLS:
            added[(tool,)] = None
    yield from (token for arguments in added for token in arguments)
