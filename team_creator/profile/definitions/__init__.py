"""Find the routes, models, migrations, components, jobs, commands and entry points that first-party files define."""
