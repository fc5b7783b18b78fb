"""The published JSON Schema. `python -m team_creator.config.schema > docs/team-creator.schema.json` refreshes it."""

import json

import msgspec

from team_creator.model.output import CONFIG_FILE
from team_creator.schemas.config import Config


def format_schema() -> str:
    _, definitions = msgspec.json.schema_components([Config])
    root = definitions.pop(Config.__name__) | {"title": CONFIG_FILE}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": definitions}
    return json.dumps(schema, indent=2) + "\n"


if __name__ == "__main__":
    print(format_schema(), end="")
