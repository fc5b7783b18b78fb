"""The wording of everything that team-creator writes, as Jinja templates."""
