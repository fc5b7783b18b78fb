lockfileVersion: '9.0'

importers:

  .: {}

  frontend:
    dependencies:
      react:
        specifier: ^19.0.0
        version: 19.0.0
      react-dom:
        specifier: ^19.0.0
        version: 19.0.0(react@19.0.0)
    devDependencies:
      '@hey-api/openapi-ts':
        specifier: ^0.64.0
        version: 0.64.4
      eslint:
        specifier: ^9.20.0
        version: 9.20.1
      typescript:
        specifier: ^5.7.0
        version: 5.7.3
      vite:
        specifier: ^6.1.0
        version: 6.1.0
      vitest:
        specifier: ^3.0.0
        version: 3.0.5

packages:

  handlebars@4.7.8: {}

  react@19.0.0: {}

  vite@6.1.0: {}
