"""Explain the planner's decisions."""
