"""Select the co-change rules that an agent should be told."""

import re
from posixpath import splitext

from team_creator.hook.patterns import matches_pattern
from team_creator.model.conventions import HistoryRule
from team_creator.plan.roles import get_passive_languages
from team_creator.profile.build import Profile
from team_creator.scan.classify import File

HEAD_BYTES = 64_000

# A file with the first suffix that follows one with the others is a build product, which nobody should edit to match.
_COMPILED_FROM = frozendict({".css": (".less", ".scss", ".sass", ".styl"), ".js": (".ts", ".tsx", ".coffee")})
# A file can also be generated in part, or by a tool that the analysis does not know.
_GENERATED_NOTE = re.compile(
    r"(?im)^[^\w\n]{0,20}(?:this file (?:is|was) (?:\w+ |auto-?)?generated|.{0,40}automatically generated)"
)
_EXPORTED_SCHEMA = re.compile(r"(?:schema|openapi|swagger).*\.json$")


def select_history_rules(profile: Profile) -> list[HistoryRule]:
    """Return the co-change rules of `profile`, without reversed duplicates and those about a generator's files."""
    outputs = [entry.pattern for entry in profile.generated]
    inputs = [pattern for command in profile.commands if command.writes for pattern in command.triggers]
    rules: dict[frozenset[str], HistoryRule] = {}
    for rule in filter(_is_reportable_rule, profile.conventions.rules):
        trigger, partner = rule.trigger.lstrip("/"), rule.partner.lstrip("/")
        is_generated = any(matches_pattern(pattern, path) for pattern in outputs for path in (trigger, partner))
        is_generated = is_generated or bool(_GENERATED_NOTE.search(profile.repo.read_head(partner, HEAD_BYTES)))
        file_pair = [profile.repo.files.get(path) for path in (trigger, partner)]
        # Between two programming languages, history cannot show which change causes the other.
        is_ambiguous = all(file and file.is_code and file.language not in get_passive_languages() for file in file_pair)
        if not (is_generated or is_ambiguous or _is_template_rule(*file_pair)) and (
            rule.on_add or not any(matches_pattern(pattern, trigger) for pattern in inputs)
        ):
            rules.setdefault(frozenset((trigger, partner)), rule)
    return list(rules.values())


def _is_template_rule(trigger: File | None, partner: File | None) -> bool:
    """Return whether `trigger` is a template or style sheet and `partner` a program, which is the usual cause."""
    passive = get_passive_languages()
    return bool(
        trigger and partner and trigger.language in passive and partner.is_code and partner.language not in passive
    )


def _is_reportable_rule(rule: HistoryRule) -> bool:
    """Return whether `rule` has a file as its partner, and either applies to added files or links two file types."""
    if rule.partner.endswith("/**") or _is_conventional_rule(rule):
        return False
    trigger_suffix, partner_suffix = (splitext(path)[1] for path in (rule.trigger, rule.partner))
    if trigger_suffix in _COMPILED_FROM.get(partner_suffix, ()) or _EXPORTED_SCHEMA.search(rule.partner):
        return False
    return rule.on_add or (trigger_suffix != partner_suffix and not rule.trigger.startswith("/.github/"))


def _is_conventional_rule(rule: HistoryRule) -> bool:
    """Return whether `rule` restates a Rust `mod` declaration, or the routes file of Rails, Laravel or Django."""
    directory = rule.trigger.rpartition("/")[0].removesuffix("/*")
    if rule.trigger.endswith(".rs"):
        return rule.partner in (f"{directory}{name}" for name in (".rs", "/mod.rs", "/lib.rs", "/main.rs"))
    is_routed = "/controllers/" in rule.trigger.lower() and re.search(
        r"/config/routes\.rb$|/routes/.*\.php$", rule.partner
    )
    return bool(is_routed) or ("/views/" in rule.trigger and rule.partner.endswith("/urls.py"))
