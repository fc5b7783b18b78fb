(_ . method: (identifier) @_require arguments: (_ . (string) @import)
  (#eq? @_require "require"))
(_ . method: (identifier) @_require arguments: (_ . (string) @import @import.local)
  (#eq? @_require "require_relative"))

(class name: (_) @definition)
(module name: (_) @definition)
(superclass (_) @base)
(_ . method: (identifier) @_include arguments: (_ . [(constant) (scope_resolution)] @base)
  (#eq? @_include "include"))

(_ . method: (identifier) @route arguments: (_ . [(string) (simple_symbol)] @argument)
  (#any-of? @route "get" "post" "put" "patch" "delete" "resources" "resource"))
(program (_ method: (identifier) @call))
