import pytest

from team_creator.plan.slugs import find_shared_prefixes, slugify
from tests.plan.support import make_files


@pytest.mark.parametrize(
    ("text", "expected"), [("a" * 30 + " b", "a" * 30 + "-b"), ("a" * 31 + " b", "a" * 31), ("a" * 33, "a" * 32)]
)
def test_slugify_truncates_at_word_boundary(text, expected):
    assert slugify(text) == expected


@pytest.mark.parametrize(
    ("prefixed_count", "other_count", "expected"), [(3, 0, set()), (4, 0, {"kit"}), (9, 21, set()), (10, 20, {"kit"})]
)
def test_find_shared_prefixes_requires_count_and_share(prefixed_count, other_count, expected):
    assert (
        find_shared_prefixes(make_files("crates/kit-{}", prefixed_count) | make_files("crates/p{}", other_count))
        == expected
    )
