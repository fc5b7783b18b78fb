#!/usr/bin/env bash
set -euo pipefail
(cd backend && uv run python -c "import json, app.main; print(json.dumps(app.main.app.openapi()))") > frontend/openapi.json
pnpm --dir frontend run generate-client
