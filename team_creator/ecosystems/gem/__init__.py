"""Ruby: Gemfile, gemspec, and `require` paths."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from team_creator.ecosystems import Manifest, Plugin, Scope, make_dependency
from team_creator.ecosystems.gem.rake import read_rakefile
from team_creator.ecosystems.resolver import Project
from team_creator.extract.grammars import get_node_text
from team_creator.extract.syntax.nodes import get_location, iter_nodes, parse_literal
from team_creator.model.base import Value
from team_creator.model.code import Import
from team_creator.model.paths import ROOT, get_basename, get_parent, join_path, list_ancestors
from team_creator.scan.repository import Repository

_GEMSPEC_CALLS: dict[str, Scope] = {
    "add_dependency": "runtime",
    "add_runtime_dependency": "runtime",
    "add_development_dependency": "dev",
}
_DEV_GROUPS = {"development", "dev", "test", "doc", "docs", "lint", "rubocop", "ci", "benchmark", "deploy", "tools"}


class Call(Value, frozen=True):
    node: Node
    method: str
    literals: list[str]  # the values of its literal positional arguments
    options: dict[str, Node | None]

    @property
    def requirement(self) -> str:
        return ", ".join(self.literals[1:])


def iter_calls(repo: Repository, path: str) -> Iterator[Call]:
    for node in iter_nodes(repo, path, "ruby"):
        argument_list = node.child_by_field_name("arguments") if node.type == "call" else None
        arguments = argument_list.named_children if argument_list else []
        if arguments and parse_literal(arguments[0]):
            options = {
                get_node_text(pair.child_by_field_name("key")).strip(":"): pair.child_by_field_name("value")
                for pair in arguments
                if pair.type == "pair"
            }
            literals = [
                value for argument in arguments if argument.type != "pair" and (value := parse_literal(argument))
            ]
            yield Call(node, get_node_text(node.child_by_field_name("method")), literals, options)


def read_gemfile(repo: Repository, path: str) -> Manifest:
    dependencies, links = [], []
    block_end, block_groups = 0, set[str]()
    for call in iter_calls(repo, path):
        if call.method == "group":
            block_end, block_groups = call.node.end_byte, set(call.literals)
        elif call.method == "gem" and (local := parse_literal(call.options.get("path"))):
            links.append(join_path(get_parent(path), local))
        elif call.method == "gem":
            groups = set(re.findall(r"\w\w+", get_node_text(call.options.get("group") or call.options.get("groups"))))
            groups |= block_groups if call.node.start_byte < block_end else set()
            is_dev = groups & _DEV_GROUPS and "production" not in groups
            location = get_location(path, call.node)
            dependencies.append(
                make_dependency(call.literals[0], location, call.requirement, "dev" if is_dev else "runtime")
            )
    return Manifest(dependencies=dependencies, links=links)


def read_gemspec(repo: Repository, path: str) -> Manifest:
    settings = {
        get_node_text(node.child_by_field_name("left")).rpartition(".")[2]: parse_literal(
            node.child_by_field_name("right")
        )
        for node in iter_nodes(repo, path, "ruby")
        if node.type == "assignment"
    }
    return Manifest(
        name=settings.get("name", ""),
        description=settings.get("summary", ""),
        dependencies=[
            make_dependency(
                call.literals[0], get_location(path, call.node), call.requirement, _GEMSPEC_CALLS[call.method]
            )
            for call in iter_calls(repo, path)
            if call.method in _GEMSPEC_CALLS
        ],
        entry_points=[file.path for file in repo.list_files_under(join_path(get_parent(path), "exe"))],
    )


class RubyResolver:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._package_directories = sorted(project.list_package_directories("gem") | {ROOT})

    def resolve_import(self, source: str, statement: Import) -> Iterator[str]:
        name = statement.module.removesuffix(".rb") + ".rb"
        if name.startswith("."):
            directories = [get_parent(source)]
        else:
            # Test runners add the test directory to the load path.
            directories = [join_path(base_directory, "lib") for base_directory in self._package_directories]
            directories += [
                directory for directory in list_ancestors(source) if get_basename(directory) in ("spec", "test")
            ]
        if file := self._project.find_first_file(join_path(directory, name) for directory in directories):
            yield file


PLUGIN = Plugin(
    {"gemfile": read_gemfile, "gemspec": read_gemspec},
    create_resolver=RubyResolver,
    task_readers={"rake": read_rakefile},
)
