"""Validate plugin manifests, plugin hooks and the marketplace manifest."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from team_creator.check.finding import Finding
from team_creator.check.markdown import find_line_number
from team_creator.check.target import MARKETPLACE_MANIFEST, PLUGIN_MANIFEST
from team_creator.model.paths import ROOT, join_path
from team_creator.scan.reading import read_text

HOOKS_FILE = "hooks/hooks.json"

_COMPONENTS = ("agents", "skills", "commands")
_BUNDLED_PATH = re.compile(
    r"""\$\{CLAUDE_(PLUGIN_ROOT|SKILL_DIR)\}\\?["']?/([\w./@+-]{0,200}\w)(?![\w./@+-]{0,200}[*<{$\[])"""
)


def find_bundled_paths(text: str) -> Iterator[tuple[str, str]]:
    """Yield (variable, path) for each `${CLAUDE_PLUGIN_ROOT}/path` or `${CLAUDE_SKILL_DIR}/path` in `text`."""
    return ((match[1], match[2]) for match in _BUNDLED_PATH.finditer(text))


class ManifestReader:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.findings: list[Finding] = []
        self._texts: dict[str, str] = {}

    def find_plugins(self) -> Iterator[tuple[str, dict[str, list[str]]]]:
        """Yield each plugin's directory, with the paths declared for its agents, skills and commands."""
        entries = list(self._find_local_entries())
        if os.path.lexists(self.root / PLUGIN_MANIFEST) and all(directory != ROOT for directory, _ in entries):
            entries.append((ROOT, {}))
        for directory, entry in entries:
            path = join_path(directory, PLUGIN_MANIFEST)
            manifest = self._load_json(path)
            if manifest is not None and not isinstance(manifest.get("name"), str):
                self._add_finding(path, "", "the plugin has no `name`", "add it")
            self._check_hooks(directory)
            components = self._resolve_components(MARKETPLACE_MANIFEST, entry, directory)
            yield directory, components | self._resolve_components(path, manifest or {}, directory)

    def _find_local_entries(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield (directory, entry) for each marketplace plugin whose source is a local path."""
        marketplace = self._load_json(MARKETPLACE_MANIFEST)
        if marketplace is None:
            return
        for key, expected_type in (("name", str), ("owner", dict), ("plugins", list)):
            if not isinstance(marketplace.get(key), expected_type):
                self._add_finding(MARKETPLACE_MANIFEST, key, f"the marketplace has no valid `{key}`", "add it")
        metadata, plugins = marketplace.get("metadata"), marketplace.get("plugins")
        plugin_root = metadata.get("pluginRoot") if isinstance(metadata, dict) else None
        for entry in plugins if isinstance(plugins, list) else ():
            if not isinstance(entry, dict) or not (entry.get("name") and entry.get("source")):
                self._add_finding(MARKETPLACE_MANIFEST, "plugins", "a plugin lacks its `name` or `source`", "add both")
            elif isinstance(source := entry["source"], str):
                base = plugin_root if isinstance(plugin_root, str) and not source.startswith(".") else ROOT
                yield from ((path, entry) for path in self._resolve_paths(MARKETPLACE_MANIFEST, base, [source]))

    def _resolve_components(self, path: str, manifest: dict[str, Any], directory: str) -> dict[str, list[str]]:
        values = {key: [value] if isinstance(value := manifest.get(key), str) else value for key in _COMPONENTS}
        declared = {key: names for key, names in values.items() if isinstance(names, list)}
        return {key: self._resolve_paths(path, directory, names) for key, names in declared.items()}

    def _resolve_paths(self, path: str, directory: str, names: list[Any]) -> list[str]:
        """Return the paths `names` that exist under `directory`.

        Report the others as findings in the manifest `path`.
        """
        targets = []
        for name in (name for name in names if isinstance(name, str)):
            target = join_path(directory, name)
            if target.startswith(("..", "/")) or not os.path.exists(self.root / target):
                self._add_finding(path, name, f"`{name}` does not exist", "correct or remove the path", "dead-path")
            else:
                targets.append(target)
        return targets

    def _check_hooks(self, directory: str) -> None:
        path = join_path(directory, HOOKS_FILE)
        if self._load_json(path) is not None:
            self._resolve_paths(path, directory, [name for _, name in find_bundled_paths(self._texts[path])])

    def _load_json(self, path: str) -> dict[str, Any] | None:
        try:
            self._texts[path] = read_text(self.root, path)
            return msgspec.json.decode(self._texts[path], type=dict[str, Any])
        except FileNotFoundError, NotADirectoryError:
            pass
        except OSError as error:
            self._add_finding(path, "", f"the file cannot be read: {error.strerror}", "make it a readable file")
        except (msgspec.MsgspecError, RecursionError) as error:
            offset = re.search(r"byte (\d+)", str(error))
            line = self._texts[path].encode().count(b"\n", 0, int(offset[1]) if offset else 0) + 1
            self.findings.append(Finding(path, line, "manifest", "not a valid JSON object", "correct its syntax"))
        return None

    def _add_finding(self, path: str, search_text: str, message: str, fix: str, code: str = "manifest") -> None:
        line = find_line_number(self._texts.get(path, ""), search_text)
        self.findings.append(Finding(path, line, code, message, fix))
