"""Build packages from manifests, with their workspaces, package managers and versions."""
