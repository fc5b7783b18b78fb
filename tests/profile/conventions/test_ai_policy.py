import pytest

from team_creator.model.base import Location
from tests.profile.conventions.support import detect_conventions

BANS = [
    "We do not accept AI-generated code.",
    "Please don't send **AI generated** patches our way.",
    "LLM-assisted contributions are strictly forbidden here.",
    "Patches written with the help of large language models\nwill not be accepted.",
    "Your changes must not contain code produced by an LLM.",
    "The maintainers decline any patches that derive from AI-generated content.",
    "AI-generated pull requests will be rejected without review.",
    "AI-generated pull requests will be closed.",
    "We do not consider patches generated with an LLM.",
    "## No AI contributions",
    "Generative AI is not allowed in this project.",
    "We will not accept patches made with generative AI.",
    "No LLM-written code is accepted.",
    "The use of generative AI tools is prohibited.",
    "Do not use LLMs to write code for this library.",
    "This project does not accept AI-generated or AI-assisted contributions.",
]
NON_BANS = [
    "AI-assisted contributions are welcome, but you must say so.",
    "We do not accept AI-generated code that you do not understand.",
    "We do not accept fully AI-generated pull requests.",
    "Undisclosed AI-generated code is not allowed.",
    "Do not submit AI-generated code without testing it.",
    "Do not submit AI-generated code that you have not read.",
    "Low-effort AI-generated PRs will be rejected.",
    "Please do not submit AI-generated issues or security reports.",
    "We do not accept AI-generated images.",
    "AI-generated pull request descriptions are not allowed.",
    "Do not use AI to write code review comments.",
    "Do not include AI-generated content in commit messages.",
    "The use of AI is not allowed in discussions.",
    "We do not prohibit AI-generated code.",
    "This project does not specifically prohibit the use of AI-generated code, however:",
    "We do not outright ban AI tools.\n\nWe reject AI-generated pull requests.",
    "AI-generated code is not forbidden.",
    "You may use AI tools.\n\nAI-generated pull requests will be rejected.",
    "- [ ] This PR does not contain AI-generated code",
    "This library rejects prompts that the LLM cannot answer.",
    "This linter rejects AI-generated code with invented imports.",
    "Never include AI attribution in pull requests.",
    "The OpenAI code path does not accept streams.",
]


@pytest.mark.parametrize("text", BANS)
def test_find_ai_ban_locates_unconditional_ban(tmp_path, text):
    files = {"CONTRIBUTING.md": f"# Contributing\n\nThank you!\n\n{text}\n"}
    assert detect_conventions(tmp_path, files=files).forbids_ai == Location("CONTRIBUTING.md", 5)


@pytest.mark.parametrize("text", NON_BANS)
def test_find_ai_ban_ignores_conditional_and_unrelated_text(tmp_path, text):
    assert detect_conventions(tmp_path, files={"CONTRIBUTING.md": text, "README.md": text}).forbids_ai is None


@pytest.mark.parametrize(
    ("path", "is_policy"),
    [(".github/AI_POLICY.md", True), ("README.rst", True), ("docs/blog.md", False), ("lib/README.md", False)],
)
def test_find_ai_ban_reads_only_policy_documents(tmp_path, path, is_policy):
    content = f"Hello\r\n\r\n{BANS[0]}\r\n".encode("utf-16")
    assert detect_conventions(tmp_path, files={path: content}).forbids_ai == (Location(path, 3) if is_policy else None)
