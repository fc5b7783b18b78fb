"""Types for parsed source files and for the conventions of an area."""

from typing import Literal

from team_creator.model.base import Location, Value

# The kind of a definition. `command` is a CLI command, `training` a training loop or network, `main` an entry point.
DefinitionKind = Literal["route", "model", "migration", "component", "job", "command", "training", "pipeline", "main"]


class Import(Value, frozen=True):
    module: str  # as written: `django.db`, `../api/client`, `github.com/spf13/cobra`, `serde::de`
    line: int
    names: tuple[str, ...] = ()


class Symbol(Value, frozen=True):
    name: str
    line: int
    owner: str = ""  # the definition that a decorator, base, call or field belongs to
    argument: str = ""  # the first argument of a decorator, call or route, where that is a string


class Module(Value, frozen=True):
    """The symbols and imports parsed from one file, or from its first part if it is large."""

    path: str
    language: str
    imports: tuple[Import, ...] = ()
    definitions: tuple[Symbol, ...] = ()
    decorators: tuple[Symbol, ...] = ()
    routes: tuple[Symbol, ...] = ()
    models: tuple[Symbol, ...] = ()
    bases: tuple[Symbol, ...] = ()
    calls: tuple[Symbol, ...] = ()  # only calls that can be declarations, such as those in a class body
    fields: tuple[Symbol, ...] = ()  # class attributes, and the keys of struct tags
    starts: tuple[Symbol, ...] = ()  # program entry points
    type_imports: tuple[Import, ...] = ()  # type-only imports, which are erased at run time; not in `imports`
    namespace: str = ""


class Definition(Value, frozen=True):
    kind: DefinitionKind
    name: str  # the entity, route or component; may be empty
    location: Location


class ImportEdge(Value, frozen=True):
    """A first-party import. `target` is a file, or a directory in a language that imports whole packages."""

    source: Location
    target: str


class Helper(Value, frozen=True):
    """Test fixtures that are defined in `path` and widely used in an area."""

    path: str
    names: tuple[str, ...]


class Registry(Value, frozen=True):
    """A file that imports every module of the directory `folder`, so each new module must be added to it."""

    folder: str
    where: Location
    trait: DefinitionKind | None = None
    of_folders: bool = False  # the registered modules are subdirectories


class AreaConventions(Value, frozen=True):
    fixtures: tuple[Helper, ...] = ()
    registries: tuple[Registry, ...] = ()
    # Always empty. Users' templates may still read them.
    model_files: tuple[()] = ()
    helpers: tuple[()] = ()
    test_folders: tuple[()] = ()
    package_suites: tuple[()] = ()
    test_naming: str = ""
    tests_beside_code: bool = False
