"""Seeded property tests of the `git log` parser."""

from hypothesis import given, settings
from hypothesis import strategies as st

from team_creator.history.log import parse_log

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
FIELDS = st.text("a/:\n AD<>é\udcff", min_size=1, max_size=5)


@seeded
@given(
    st.lists(st.tuples(FIELDS | st.just(""), st.dictionaries(FIELDS, st.sampled_from("AMD"), max_size=3)), max_size=3)
)
def test_parse_log_round_trips_any_subjects_and_paths(commits):
    log = ""
    for subject, changes in commits:
        log += f"\x001\0<A>a@b\0:{subject}\0:\0" + "\n" * bool(changes)
        log += "".join(f"{status}\0{path}\0" for path, status in changes.items())
    expected = [(subject, tuple(path for path in changes if changes[path] != "D")) for subject, changes in commits]
    assert [(commit.subject, commit.paths) for commit in parse_log(log)] == expected


@seeded
@given(st.lists(FIELDS | st.sampled_from(["", "1"])))
def test_parse_log_returns_only_whole_fields_as_paths(fields):
    assert all(
        path in fields for commit in parse_log("\0".join(["1", "a", ":", ":", *fields])) for path in commit.paths
    )
