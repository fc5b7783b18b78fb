"""Render all files of a team, for the selected hosts or as a plugin."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Protocol

from msgspec.structs import replace

from team_creator.model.output import PLUGIN_AGENTS, Output, get_agent_path_template
from team_creator.model.plan_state import SavedOptions
from team_creator.model.team import Agent
lazy from team_creator.render import plugin
lazy from team_creator.render.context import RenderContext, remove_agents
lazy from team_creator.render.guard import build_guard_script, render_plugin_guard
lazy from team_creator.render.hosts import agents_md, claude, codex, copilot, cursor, gemini, opencode
lazy from team_creator.render.impact import build_impact_script, render_project_hooks
lazy from team_creator.render.markdown_layout import lay_out_markdown
lazy from team_creator.render.templating import preload_templates


class _Host(Protocol):
    def render_files(self, context: RenderContext, /) -> Iterable[Output]: ...
    def describe_unenforced_restrictions(self, choices: SavedOptions, /) -> str: ...


# The lambdas defer each import until its host is selected.
HOSTS: Mapping[str, Callable[[], _Host]] = frozendict(
    {
        "claude": lambda: claude,
        "codex": lambda: codex,
        "gemini": lambda: gemini,
        "opencode": lambda: opencode,
        "copilot": lambda: copilot,
        "cursor": lambda: cursor,
        "agents-md": lambda: agents_md,
    }
)


def preload_renderers(hosts: Iterable[str]) -> None:
    """Load the modules, templates and hook scripts that rendering for `hosts` needs."""
    _ = [HOSTS[host]() for host in hosts], lay_out_markdown, build_guard_script(), build_impact_script()
    preload_templates()


def render_team(context: RenderContext) -> tuple[Output, ...]:
    """Return the agent, skill and instruction files for `context`, without the guard and the plugin manifest."""
    renderers = (
        [plugin.render_files] if context.is_plugin else [HOSTS[host]().render_files for host in context.choices.hosts]
    )
    outputs = (output for render in renderers for output in _render_without_deleted_agents(render, context))
    return tuple(lay_out_markdown(output, context.uses_markdownlint) for output in outputs)


def render_guard_files(
    context: RenderContext, user_paths: Collection[str] = (), retained: Iterable[Agent] = ()
) -> tuple[Output, ...]:
    """Return the hooks' files, with a policy for the team's agents and for the `retained` former agents.

    Agents whose file is in `user_paths` (user-defined files) are omitted, because the guard matches agents by name.
    """
    template = f"{PLUGIN_AGENTS}/{{}}.md" if context.is_plugin else get_agent_path_template(context.choices.hosts)
    if not (template and (context.choices.guard or context.impact_policy)):
        return ()
    paths = {agent.name: template.format(agent.name) for agent in context.team.agents}
    team = remove_agents(context.team, {name for name, path in paths.items() if path in context.deleted_paths})
    team = replace(team, agents=(*(agent for agent in team.agents if paths[agent.name] not in user_paths), *retained))
    if context.is_plugin:
        return tuple(render_plugin_guard(team, team.project, context.config))
    return tuple(render_project_hooks(team, context))


def describe_host_limits(choices: SavedOptions) -> list[str]:
    """Return, by host in `choices`, the agent restrictions that the host cannot enforce. Omit hosts with none."""
    return [text for host in choices.hosts if (text := HOSTS[host]().describe_unenforced_restrictions(choices))]


def _render_without_deleted_agents(
    render: Callable[[RenderContext], Iterable[Output]], context: RenderContext
) -> Iterator[Output]:
    """Yield the outputs of `render`, with references to the agents that the user deleted removed.

    The deleted agents' files are yielded too, so that the lock file records each deletion.
    """
    outputs = list(render(replace(context, deleted_paths=frozenset())))
    if deleted := [output for output in outputs if output.path in context.deleted_paths]:
        yield from render(replace(context, team=remove_agents(context.team, {output.agent for output in deleted})))
    yield from deleted or outputs
