repos:
  - repo: local
    hooks:
      - id: generate-client
        name: Regenerate the API client
        entry: bash scripts/generate-client.sh
        language: system
        files: ^backend/app/api/.*\.py$
        pass_filenames: false
