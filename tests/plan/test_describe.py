import pytest

from team_creator.model.plan_state import Area
from team_creator.plan.describe import BuilderSummary, describe_builder


def make_builder(paths=(), subject="code", domains=(), keywords=()):
    return BuilderSummary(Area("core", domains, subject, keywords), "shop-core", tuple(paths))


CASES = {
    "three paths": (make_builder("abcd"), "Changes code in a, b, c."),
    "nested path": (make_builder(["a/b", "a"]), "Changes code in a."),
    "keyword repeats subject": (make_builder("a", "Go code", keywords=("go", "tags")), "Changes Go code in a: tags."),
    "depth five": (make_builder(["a/b/c/d/e"]), "Changes code in a/b/c/d/e."),
    "depth six": (make_builder(["a/b/c/d/e/f"]), "Changes code in a/**/f."),
    "three domains": (
        make_builder(domains=("api", "database", "jobs", "cli")),
        "Changes code: endpoints, models, jobs.",
    ),
    "250 characters": (make_builder("a", "x" * 236), f"Changes {'x' * 236} in a."),
    "251 characters": (make_builder("a", "x" * 237), f"Changes {'x' * 237}."),
    "fifth keyword is dropped before paths": (
        make_builder("ab", "x" * 221, keywords=tuple("klmno")),
        f"Changes {'x' * 221} in a, b: k, l, m, n.",
    ),
    "paths are dropped before fourth keyword": (
        make_builder("ab", "x" * 222, keywords=tuple("klmno")),
        f"Changes {'x' * 222} in a: k, l, m, n.",
    ),
}


@pytest.mark.parametrize(("builder", "expected"), CASES.values(), ids=CASES)
def test_describe_builder_applies_limits(builder, expected):
    assert describe_builder(builder, None, False) == (expected, None)


def test_describe_builder_names_two_paths_of_neighbour():
    description, _ = describe_builder(make_builder("a"), make_builder("xyz"), False)
    assert description == "Changes code in a. Not for x, y (shop-core)."
