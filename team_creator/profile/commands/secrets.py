"""Remove secrets from detected and configured commands."""

from msgspec.structs import replace

from team_creator.model.commands import Command
from team_creator.util.redact import redact_command, redact_text


def remove_secrets(command: Command) -> Command:
    """Return `command` with each secret replaced by an environment variable, and the variables listed in `remark`."""
    run, variable_names = redact_command(command.run)
    requirement = "needs " + ", ".join(f"`{name}`" for name in variable_names) if variable_names else ""
    remark = "; ".join(filter(None, (redact_text(command.remark), requirement)))
    nested = (command.alternatives, command.parts, command.build_steps)
    alternatives, parts, build_steps = (tuple(map(remove_secrets, commands)) for commands in nested)
    per_file = redact_command(command.per_file)[0]
    return replace(
        command,
        run=run,
        remark=remark,
        per_file=per_file,
        alternatives=alternatives,
        parts=parts,
        build_steps=build_steps,
    )
