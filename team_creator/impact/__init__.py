"""The policy from which the hook answers impact queries."""
