"""Expand the placeholders in the default commands of SwiftPM and Xcode."""

import re

from team_creator.ecosystems import Argv, PackageContext
from team_creator.model.paths import get_basename, get_parent, get_stem


def require_host_support(context: PackageContext) -> Argv | None:
    """Return None if the package supports iOS but not macOS, and () otherwise. `swift build` targets the host OS."""
    text = context.read_manifests()
    return None if ".iOS(" in text and ".macOS(" not in text else ()


def _find_scheme(context: PackageContext, element: str) -> Argv | None:
    """Return the `xcodebuild` arguments that select a scheme whose XML contains `element`, or None."""
    schemes = [
        file.path
        for file in context.repo.by_suffix.get(".xcscheme", ())
        if context.owns_directory(file.directory) and element in context.repo.read_text(file.path)
    ]
    project = next((get_parent(path) for path in context.package.manifests if path.endswith(".pbxproj")), "")
    if not schemes or (not project and require_host_support(context) is not None):
        return None
    best = min(schemes, key=lambda path: (get_stem(path) != get_stem(project), len(path)))
    workspace = project.removesuffix(".xcodeproj") + ".xcworkspace"
    flag, container = ("-workspace", workspace) if workspace in context.repo.directories else ("-project", project)
    return (
        *((flag, get_basename(container)) if project else ()),
        "-scheme",
        get_basename(best).removesuffix(".xcscheme"),
    )


def _targets_ios(context: PackageContext) -> bool:
    return bool(re.search(r"SDKROOT = iphoneos|\.iOS\(|PLATFORMS = \"iphone", context.read_manifests()))


def find_build_scheme(context: PackageContext) -> Argv | None:
    scheme = _find_scheme(context, "<BuildActionEntry") if context.package.manager == "xcode" else None
    return scheme and scheme + ("-destination", "generic/platform=iOS Simulator") * _targets_ios(context)


def find_test_scheme(context: PackageContext) -> Argv | None:
    scheme = _find_scheme(context, "<TestableReference") or _find_scheme(context, "<TestPlanReference")
    simulator = ("-destination", "platform=iOS Simulator,name=<simulator>")
    return scheme and scheme + simulator * _targets_ios(context)
