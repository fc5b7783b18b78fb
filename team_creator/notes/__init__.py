"""Notes for agents, each backed by a quotation from the repository."""
