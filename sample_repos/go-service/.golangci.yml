linters:
  enable: [errcheck, staticcheck]
