from tests.tasks.conftest import claude_directory

__all__ = ["claude_directory"]
