"""PHP: composer.json."""

import re
from collections.abc import Iterator

from team_creator.ecosystems import Manifest, Plugin, Scope, make_dependency
from team_creator.ecosystems.namespaces import NamespaceResolver
from team_creator.extract.documents import load_json
from team_creator.extract.tasks.values import FORWARDED_ARGUMENTS, Task
from team_creator.model.paths import get_parent, join_path
from team_creator.scan.repository import Repository

_SECTIONS: dict[str, Scope] = {"require": "runtime", "require-dev": "dev"}


def read_composer_json(repo: Repository, path: str) -> Manifest:
    document = load_json(repo, path)
    members = [entry["url"].text for entry in document["repositories"] if entry["type"].text == "path"]
    return Manifest(
        name=document["name"].text,
        description=document["description"].text,
        dependencies=[
            make_dependency(name, node.location, node.text, scope)
            for section, scope in _SECTIONS.items()
            for name, node in document[section].items()
            if "/" in name  # names without a vendor are PHP itself and its extensions
        ],
        members=members or None,
        entry_points=[join_path(get_parent(path), program) for program in document["bin"].texts],
    )


def read_scripts(repo: Repository, path: str) -> Iterator[Task]:
    for name, script in load_json(repo, path)["scripts"].items():
        lines = [re.sub(r"^@(?=php |composer )", "", line) for line in script.texts if not line.startswith("@putenv")]
        body = "\n".join(
            re.sub("^@", "composer run ", line) + FORWARDED_ARGUMENTS for line in lines if "ProcessTimeout" not in line
        )
        yield Task(name, body, script.location, is_hidden=name.startswith(("pre-", "post-")))


PLUGIN = Plugin(
    {"composer": read_composer_json}, create_resolver=NamespaceResolver, task_readers={"composer": read_scripts}
)
