from hypothesis import given, settings
from hypothesis import strategies as st

from team_creator.util import frontmatter
from team_creator.write.merge import merge_file
from team_creator.write.text import join_lines

fast_settings = settings(max_examples=120, deadline=None, derandomize=True, database=None)

KEYS = [f"key{n}: value{n} first{n}" for n in range(3)]
FACTS = [f"- fact{n} about{n} thing{n}" for n in range(6)]
BASE = ("---", "name: a", *KEYS, "---", "<role>", *FACTS[:3], "</role>", "", "<commands>", *FACTS[3:], "</commands>")
EDITABLE_LINES = KEYS + FACTS

verbs = st.sampled_from(["change", "delete", "add above", "add below"])
edits = st.dictionaries(st.sampled_from(EDITABLE_LINES), verbs)
# Few distinct lines, so that duplicates and conflicts are common.
any_text = st.lists(st.sampled_from([*BASE, "# note", "## Mine", "  - x", "key0: [", "mine"]), max_size=14).map(tuple)


def apply_edits(**sides):
    def expand_line(line):
        verbs = {side: side_edits[line] for side, side_edits in sides.items() if line in side_edits}
        added = {side: f"{side}{EDITABLE_LINES.index(line)}: new{side}{EDITABLE_LINES.index(line)}" for side in verbs}
        yield from (added[side] for side, verb in verbs.items() if verb == "add above")
        if "delete" not in verbs.values():
            yield line + "".join(f" {side}" for side, verb in verbs.items() if verb == "change")
        yield from (added[side] for side, verb in verbs.items() if verb == "add below")

    return tuple(new for line in BASE for new in expand_line(line))


@fast_settings
@given(edits, edits)
def test_merge_keeps_changes_to_distinct_lines(local, generated):
    generated = {line: verb for line, verb in generated.items() if line not in local}
    merged = merge_file("a.md", BASE, apply_edits(local=local), apply_edits(generated=generated))
    assert merged.conflicts == ()
    assert sorted(merged.lines) == sorted(apply_edits(local=local, generated=generated))
    for side in (apply_edits(local=local), apply_edits(generated=generated)):
        assert [line for line in merged.lines if line in side] == [line for line in side if line in merged.lines]


@fast_settings
@given(edits, edits)
def test_merge_is_parseable_and_idempotent(local, generated):
    first = merge_file("a.md", BASE, apply_edits(local=local), apply_edits(generated=generated))
    assert frontmatter.parse_document(join_lines(first.lines))[0]["name"] == "a"
    second = merge_file("a.md", first.base, first.lines, apply_edits(generated=generated))
    assert (second.lines, bool(second.conflicts)) == (first.lines, bool(first.conflicts))


@fast_settings
@given(edits, edits)
def test_merge_writes_or_reports_every_generated_line(local, generated):
    merged = merge_file("a.md", BASE, apply_edits(local=local), apply_edits(generated=generated))
    reported = {line for conflict in merged.conflicts for line in conflict.generated}
    assert set(apply_edits(generated=generated)) - set(BASE) <= set(merged.lines) | reported


@fast_settings
@given(any_text, any_text, any_text)
def test_merge_neither_drops_local_lines_nor_invents_lines(base, local, generated):
    merged = merge_file("a.md", base, local, generated)
    assert set(local) - set(base) <= set(merged.lines) <= set(local) | set(generated)


@fast_settings
@given(any_text, any_text)
def test_merge_takes_one_sided_change(base, changed):
    for local, generated in ((base, changed), (changed, base), (changed, changed)):
        merged = merge_file("a.md", base, local, generated)
        assert (merged.lines, merged.base, merged.conflicts) == (changed, generated, ())
