"""Format unexpected exceptions for the user."""

import os
import traceback

TRACEBACK_VARIABLE = "TEAM_CREATOR_TRACEBACK"
_PACKAGE_DIRECTORY = os.path.join(os.path.dirname(os.path.dirname(__file__)), "")


def describe_internal_error(error: Exception) -> str:
    """Return the type and source location of `error`, omitting its message, which may contain file content.

    Re-raise `error` if TEAM_CREATOR_TRACEBACK is set.
    """
    if os.environ.get(TRACEBACK_VARIABLE):
        raise error
    frames = ((frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__))
    *_, (file, line) = ((file, line) for file, line in frames if file.startswith(_PACKAGE_DIRECTORY))
    module_path = file.removeprefix(_PACKAGE_DIRECTORY).replace(os.sep, "/")
    return f"a bug in team-creator ({type(error).__name__} at {module_path}:{line}); {TRACEBACK_VARIABLE}=1 shows more"
