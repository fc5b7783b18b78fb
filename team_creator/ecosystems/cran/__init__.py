"""R: DESCRIPTION."""

from team_creator.ecosystems import Manifest, Plugin, Scope
from team_creator.ecosystems.control_fields import read_dependency_field
from team_creator.extract.build_script import BuildScript
from team_creator.scan.repository import Repository

_FIELDS: dict[str, Scope] = {"Imports": "runtime", "Depends": "runtime", "LinkingTo": "runtime", "Suggests": "dev"}


def read_description_file(repo: Repository, path: str) -> Manifest | None:
    script = BuildScript(repo, path, r"(?m)()^#.*")
    name = script.find_first_capture(r"(?m)^Package:\s*(\S+)")
    dependencies = [entry for field, scope in _FIELDS.items() for entry in read_dependency_field(script, field, scope)]
    dependencies = [dependency for dependency in dependencies if dependency.name != "r"]
    description = script.find_first_capture(r"(?m)^Title:\s*(.+)")
    return Manifest(name=name, description=description, dependencies=dependencies) if name else None


PLUGIN = Plugin({"description": read_description_file})
