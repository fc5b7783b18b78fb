"""Programs that run the command in their arguments: wrappers, environment managers and container clients."""

from __future__ import annotations

import re

from team_creator.hook.arguments import Arguments, get_program_name
from team_creator.hook.shell import UNKNOWN_NAME

_UV_OPTIONS = """-p -w --python --with --with-editable --with-requirements --from --group --no-group --only-group
    --extra --package --project --directory --env-file --index --resolution --exclude-newer"""
_CONTAINER_OPTIONS = """-e -u -v -w -p -l -m -c -n --env --env-file --user --volume --workdir --publish --name --network
    --entrypoint --platform --mount --index --label --memory --cpus --add-host --gpus --pull --container --namespace"""
# Each launcher, with its options that take a value. `@` is an operand that precedes the command, such as a duration.
LOCAL_LAUNCHERS = {
    "builtin,command,exec,nohup,setsid,chronic,unbuffer,caffeinate,winpty,corepack,cross-env": "",
    "rtk,rtk proxy,rtk err,rtk test,rtk summary": "",
    "env": "-u -C --unset --chdir",
    "nice,ionice,watch": "-n -c",
    "stdbuf": "-i -o -e",
    "time": "-f --format",
    "timeout,gtimeout": "@ -k -s --signal --kill-after",
    "flock,taskset,direnv exec": "@ -w",
    "xargs": "-I -L -P -d -n",
    "sudo,doas": "-u -g",
    "xvfb-run": "-s -n --server-args",
    "uv run,uv tool run,uvx": _UV_OPTIONS,
    "poetry run,pdm run,pipenv run,hatch run,rye run,pipx run": "-C -p --directory --project --spec",
    "conda run,mamba run,micromamba run,pixi run": "-n -p -e --name --prefix --environment",
    "coverage run": "--source --rcfile --include --omit --data-file",
    "npx,pnpx,bunx,bun x,npm exec,npm x,pnpm exec,pnpm dlx,yarn exec,yarn dlx": "-p -w --package --workspace --filter",
    "dotenv,dotenv run,dotenvx run,env-cmd,foreman run": "-e -f -v --env-file --file",
    "doppler run,op run,infisical run": "-c -p --config --project --env --env-file",
    "c8,nyc": "-r --reporter",
    "bundle exec,composer exec,rbenv exec,pyenv exec,asdf exec,mise exec,mise x,devbox run,volta run,fvm,spring": "",
    "go tool,dotnet tool run,xcrun,symfony php,nix develop,nix shell": "",
    "rustup run": "@",
}
# These run the command in a container or on another host, where paths do not refer to the checkout.
REMOTE_LAUNCHERS = {
    "docker compose run,docker compose exec,docker run,docker exec,kubectl exec": f"@ {_CONTAINER_OPTIONS}",
    "sail,ddev,ddev exec,lando,heroku run,railway run": "-a --app",
    "ssh": "@ -i -p -l -o -J",
}
# Options that may stand between a launcher's program and its subcommand.
GLOBAL_OPTIONS = """-C -f -p -F -n --cwd --dir --directory --prefix --project --filter --file --project-name --profile
    --env-file --project-directory --context --namespace --workspace"""
DIRECTORY_OPTIONS = "-C --chdir --cwd --dir --directory --prefix"
_PROGRAM_ALIASES = {"podman": ["docker"], **{f"{name}-compose": ["docker", "compose"] for name in ("docker", "podman")}}
_INTERPRETER_OPTIONS = {"python": "-W -X", "php": "-d", "node": "-r --require --import", "ruby": "-I -r"}
_MAX_LAUNCHER_TOKENS = 3
_MAX_LAUNCHERS = 16


class Invocation:
    """The command that remains of `argv` after all launchers are removed. `argv[0]` is a normalized program name."""

    def __init__(self, argv: list[str]) -> None:
        self.argv = argv
        self.launchers: list[str] = []
        self.assignments: list[str] = []
        self.directories: list[str] = []  # successive changes of the working directory
        self.is_remote = False
        while self.argv and len(self.launchers) < _MAX_LAUNCHERS:
            program = get_program_name(self.argv[0])
            self.argv = [*_PROGRAM_ALIASES.get(program, [program]), *self.argv[1:]]
            if not (self._strip_launcher() or self._strip_interpreter()):
                break

    def _strip_launcher(self) -> bool:
        """Remove the longest launcher prefix, such as `uv run`, from `self.argv`. Return whether one was removed."""
        name, remaining = self.argv[0], self.argv[1:]
        directories: list[str] = []
        candidates = [(name, remaining, directories)]
        while remaining and len(candidates) < _MAX_LAUNCHER_TOKENS:
            arguments = Arguments(remaining, GLOBAL_OPTIONS, leading=True)
            name, remaining = " ".join([name, *arguments.operands[:1]]), arguments.operands[1:]
            directories = directories + arguments.get_values(DIRECTORY_OPTIONS)
            candidates.insert(0, (name, remaining, directories))
        for name, remaining, directories in candidates:
            for names, options in (*LOCAL_LAUNCHERS.items(), *REMOTE_LAUNCHERS.items()):
                if f",{name}," in f",{names}," and self._enter_command(name, remaining, options):
                    self.directories += directories
                    self.is_remote |= names in REMOTE_LAUNCHERS
                    return True
        return False

    def _enter_command(self, launcher: str, tokens: list[str], options: str) -> bool:
        """Set `self.argv` to the command that `launcher` runs with `tokens`. Return False if there is no command."""
        if launcher.startswith(("mise", "nix")):  # tool versions and flake references precede a separator
            tokens = tokens[next((n for n, token in enumerate(tokens) if token in ("--", "-c", "--command")), -1) + 1 :]
        arguments = Arguments(tokens, options, leading=True)
        command = arguments.operands
        if "@" in options:
            command = Arguments(command[1:], options, leading=True).operands
        assignments = [value for value in arguments.get_values("-e --env") if "=" in value]
        while command and re.match(r"\w+=", command[0]):
            assignments.append(command.pop(0))
        if not command or arguments.has_option({"command": "-v -V", "env": "-S", "time": "-o"}.get(launcher, "")):
            return False
        if launcher == "xargs":
            markers = arguments.get_values("-I")
            command = (
                [token.replace(markers[0], UNKNOWN_NAME) for token in command] if markers else [*command, UNKNOWN_NAME]
            )
        if " " in command[0]:  # a quoted command line, as in `ssh host "dropdb shop"`
            command = ["sh", "-c", " ".join(command)]
        package, _, version = command[0].replace("==", "@").rpartition("@")
        command[0] = package if package and "/" not in version else command[0]
        self.argv = [
            token for index, token in enumerate(command) if (index, token) != (1, "--") or "exec" not in launcher
        ]
        self.launchers.append(launcher)
        self.assignments += assignments
        self.directories += arguments.get_values(DIRECTORY_OPTIONS)
        return True

    def _strip_interpreter(self) -> bool:
        """Remove a leading `python -m` from `self.argv`, or an interpreter before a known program or entry point."""
        program = self.argv[0]
        if program not in _INTERPRETER_OPTIONS:
            return False
        arguments = Arguments(self.argv[1:], _INTERPRETER_OPTIONS[program], leading=True)
        script = "".join(arguments.operands[:1])
        is_module = program == "python" and arguments.has_option("-m")
        if not script or not (is_module or "/" not in get_program_name(f"./{script}")):
            return False
        self.argv = arguments.operands
        self.launchers.append(program)
        return True
