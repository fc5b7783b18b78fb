"""Extract container images from Dockerfiles, Compose files and Kubernetes manifests, and the manifests' API groups."""

import re
from collections import Counter
from collections.abc import Iterator

from team_creator.extract.signals.compose import COMPOSE_PREFIXES
from team_creator.extract.signals.fact import Fact, iter_uncommented_matches
from team_creator.model.base import Location
from team_creator.scan.classify import File
from team_creator.scan.repository import Repository

MAX_YAML_FILES = 300
MAX_DOCKERFILES = 100
_PEEK_BYTES = 2048
_READ_BYTES = 2**16

# These files are searched with regexes: Helm templates and many manifests are not valid YAML until they are rendered.
_IMAGE = re.compile(r"""^[ \t-]{0,40}image:[ \t]+["']?(?:\$\{\w+:?-)?(?:\$\{\w+\}/?)?([\w./:@-]+)""", re.MULTILINE)
_FROM = re.compile(r"^FROM[ \t]+(?:--\S+[ \t]+)?([\w./:@-]+)(?:.*[ \t]AS[ \t]+(\S+))?", re.MULTILINE | re.IGNORECASE)
_RESOURCE = re.compile(r"""^apiVersion:[ \t]+["']?([\w.-]{1,253}).*(?:\nkind:[ \t]+(\w+))?""", re.MULTILINE)
_YAML_SUFFIXES = tuple(f".{yaml}{template}" for yaml in ("yml", "yaml") for template in ("", ".erb", ".j2", ".tpl"))


def iter_image_facts(reference: str, location: Location) -> Iterator[Fact]:
    """Yield `image:name` and `image:org/name` for an image `reference` such as `ghcr.io/org/name:tag`."""
    *namespaces, tagged_name = reference.lower().partition("@")[0].split("/")
    name = tagged_name.partition(":")[0]
    yield Fact(f"image:{name}", location)
    if namespaces:
        yield Fact(f"image:{namespaces[-1]}/{name}", location)


def find_container_facts(repo: Repository) -> Iterator[Fact]:
    names = [
        name for name in repo.find_names_containing("erfile") if "ockerfile" in name or name.startswith("Containerfile")
    ]
    for file in _sample_files(repo.find_files_by_name(*names), MAX_DOCKERFILES):
        yield from _iter_base_image_facts(file.path, repo.read_head(file.path, _READ_BYTES))
    candidates = repo.find_files_by_suffix(".yml", ".yaml", ".erb", ".j2", ".tpl")
    for file in _sample_files([file for file in candidates if file.name.endswith(_YAML_SUFFIXES)], MAX_YAML_FILES):
        head = repo.read_head(file.path, _PEEK_BYTES)
        if file.name.startswith(COMPOSE_PREFIXES) or "apiVersion:" in head or "\nservices:" in f"\n{head}":
            yield from _iter_manifest_facts(file.path, repo.read_head(file.path, _READ_BYTES))


def _sample_files(files: list[File], limit: int) -> list[File]:
    """Return up to `limit` source files from `files`, sampled round-robin across directories."""
    counts: Counter[str] = Counter()
    ranked = []
    for file in files:
        if file.kind == "source" and not file.path.startswith(".github/"):
            counts[directory := file.directory] += 1
            ranked.append((0 if "compose" in file.name else counts[directory], directory.count("/"), file))
    return sorted(file for *_, file in sorted(ranked)[:limit])


def _iter_base_image_facts(path: str, text: str) -> Iterator[Fact]:
    stage_names = set()
    for match, location in iter_uncommented_matches(_FROM, path, text):
        if match[1] not in stage_names:
            yield from iter_image_facts(match[1], location)
        stage_names.add(match[2])


def _iter_manifest_facts(path: str, text: str) -> Iterator[Fact]:
    for match, location in iter_uncommented_matches(_IMAGE, path, text):
        yield from iter_image_facts(match[1], location)
    if "\nkind:" in f"\n{text}":
        for match, location in iter_uncommented_matches(_RESOURCE, path, text):
            group = match[1].lower()
            yield Fact(f"kube:{group}", location)
            yield Fact(f"kube:{group}/{match[2] or ''}".lower(), location)
            # An API group is a domain name, so `networking.istio.io` also matches `istio.io`.
            while group.count(".") > 1:
                group = group.partition(".")[2]
                yield Fact(f"kube:{group}", location)
