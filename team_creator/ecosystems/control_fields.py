"""Dependency lists in the `Field: value` format that Cabal files and R's DESCRIPTION share."""

from team_creator.ecosystems import Scope, make_dependency
from team_creator.extract.build_script import BuildScript
from team_creator.model.packages import Dependency

_LISTED_NAME = r"(?:(?<=[:,])|(?<=[:,]\n))\s*+([A-Za-z][\w.-]*+)[ (]*+([>=^]*+ *+[\d.]*+)"


def read_dependency_field(script: BuildScript, field_name: str, scope: Scope) -> list[Dependency]:
    """Return the dependencies that the `field_name` fields of `script` list, as in `Imports: a (>= 1), b`."""
    return [
        make_dependency(match[1], script.get_location(match.start(1)), match[2], scope)
        for field, _ in script.find_matches(rf"(?mi)^([ \t]*+){field_name}(:.*+(?:\n\1[ \t].*+)*+)")
        for match, _ in script.find_matches(_LISTED_NAME, field.span(2))
    ]
