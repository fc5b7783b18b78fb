"""Stored formats. Field names are wire names, and no struct here embeds an internal type."""
