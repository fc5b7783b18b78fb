"""What this repository is: packages, stack, commands, imports and conventions."""
