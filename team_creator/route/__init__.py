"""Find the owners of paths, a diff or a stack trace, without loading grammars, the catalog or templates."""
