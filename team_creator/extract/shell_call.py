"""A parsed simple command, and the markers in its tokens."""

from team_creator.model.base import Value

UNKNOWN = "\0"  # replaces the part of a token whose value is known only at run time
ARGUMENTS = "\1"  # replaces the token `"$@"`


class Call(Value, frozen=True):
    argv: tuple[str, ...]
    line: int = 0  # zero-based
    env: tuple[str, ...] = ()  # `NAME=value`, set before the command or exported earlier
    directory: str = "."  # the working directory after the preceding `cd` commands
    output_path: str = ""  # the target of its stdout redirection
    is_piped: bool = False  # its stdin is a pipe
    is_unconditional: bool = True  # it is outside every branch, loop and function
    function: str = ""  # the name of the enclosing function
    written_paths: tuple[str, ...] = ()  # the targets of all output redirections
    input_path: str = ""  # the source of `<`
    input_text: str = ""  # a here-document, a here-string, or what `echo` pipes into it
