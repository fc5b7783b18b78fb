"""The PreToolUse hook that restricts each agent to its paths and commands.

`render.hook_launch` concatenates these modules into scripts, which run on every tool call. They therefore use only
the Python 3.9 standard library, share one namespace, compile regular expressions on first use, and refer to `typing`,
`collections.abc` and `policy` only in annotations.
"""
