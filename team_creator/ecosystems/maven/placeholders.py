"""Expand the placeholders in Gradle's default commands."""

import re

from team_creator.ecosystems import Argv, PackageContext
from team_creator.model.paths import is_within

_ANDROID_PLUGIN = re.compile(r":plugin:.*android\.(application|library|feature)")
_FIRST_FLAVOUR = re.compile(r"""productFlavors\s*\{\s*(?:(?:create|register)\(")?(\w+)(?:"\))?\s*\{""")


def _find_android_variant(context: PackageContext) -> str | None:
    """Return the Android debug variant, such as `FreeDebug`, or None if under half of the modules use Android."""
    modules = context.members or [context.package]
    android = [module for module in modules if any(_ANDROID_PLUGIN.search(entry.name) for entry in module.dependencies)]
    if 2 * len(android) < len(modules):
        return None
    flavours = (_FIRST_FLAVOUR.search(context.read_manifests(module)) for module in android)
    return next((match[1][:1].upper() + match[1][1:] for match in flavours if match), "") + "Debug"


def choose_build_task(context: PackageContext) -> Argv:
    return ("assemble" + (_find_android_variant(context) or ""),)


def choose_test_task(context: PackageContext) -> Argv:
    if any(
        directory.endswith("/commonTest") and is_within(directory, context.package.path)
        for directory in context.repo.directories
    ):
        return ("allTests",)
    variant = _find_android_variant(context)
    return (f"test{variant}UnitTest" if variant and variant != "Debug" else "test",)
