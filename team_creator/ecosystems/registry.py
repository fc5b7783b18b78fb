"""The registry: one lazy import per ecosystem, bound to its id, so only the ecosystems in use are loaded."""
# ruff: noqa: F401

import sys
from functools import cache

from team_creator.ecosystem_specs import SPECS
from team_creator.ecosystems import Plugin
lazy from team_creator.ecosystems.cargo import PLUGIN as cargo
lazy from team_creator.ecosystems.composer import PLUGIN as composer
lazy from team_creator.ecosystems.cran import PLUGIN as cran
lazy from team_creator.ecosystems.dbt import PLUGIN as dbt
lazy from team_creator.ecosystems.gem import PLUGIN as gem
lazy from team_creator.ecosystems.go import PLUGIN as go
lazy from team_creator.ecosystems.hackage import PLUGIN as hackage
lazy from team_creator.ecosystems.helm import PLUGIN as helm
lazy from team_creator.ecosystems.hex import PLUGIN as hex
lazy from team_creator.ecosystems.julia import PLUGIN as julia
lazy from team_creator.ecosystems.maven import PLUGIN as maven
lazy from team_creator.ecosystems.native import PLUGIN as native
lazy from team_creator.ecosystems.nimble import PLUGIN as nimble
lazy from team_creator.ecosystems.nix import PLUGIN as nix
lazy from team_creator.ecosystems.npm import PLUGIN as npm
lazy from team_creator.ecosystems.nuget import PLUGIN as nuget
lazy from team_creator.ecosystems.opam import PLUGIN as opam
lazy from team_creator.ecosystems.pub import PLUGIN as pub
lazy from team_creator.ecosystems.pypi import PLUGIN as pypi
lazy from team_creator.ecosystems.swift import PLUGIN as swift
lazy from team_creator.ecosystems.terraform import PLUGIN as terraform
lazy from team_creator.ecosystems.zig import PLUGIN as zig


@cache
def load_plugin(ecosystem: str) -> Plugin:
    """Import and return the plugin of `ecosystem`. Raise ValueError if its readers differ from those in its spec."""
    plugin: Plugin = getattr(sys.modules[__name__], ecosystem, Plugin())
    spec = SPECS[ecosystem]
    expected = {key for key, manifest_format in spec.manifests.items() if manifest_format.tool}
    if mismatched := (expected ^ plugin.manifest_readers.keys()) | (
        spec.task_runners.keys() ^ plugin.task_readers.keys()
    ):
        raise ValueError(f"ecosystem {ecosystem!r}: readers {sorted(mismatched)} are not both declared and registered")
    return plugin
