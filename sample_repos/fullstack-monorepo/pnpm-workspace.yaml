packages:
  - frontend
