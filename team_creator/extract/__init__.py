"""Neutral facts with locations: manifests, task runners, CI and syntax."""
