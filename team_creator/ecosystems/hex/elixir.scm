(_ target: (identifier) @_keyword . (_ . [(alias) (dot)] @import)
  (#any-of? @_keyword "alias" "import" "require" "use"))
(_ target: (identifier) @_keyword . (_ . (alias) @definition @namespace) (#eq? @_keyword "defmodule"))
(_ target: (identifier) @_keyword . (_ . (alias) @base .) (#eq? @_keyword "use"))
; `use ShopWeb, :controller` selects its behaviour by the atom.
(_ target: (identifier) @_keyword . (_ . (alias) . (atom) @base) (#eq? @_keyword "use"))
(_ target: (identifier) @_keyword . (_ . (alias) @base . (keywords)) (#eq? @_keyword "use"))
(_ target: (identifier) @call . (_ . (string) @argument .) (do_block))

(_ target: (identifier) @route . (_ . (string) @argument . (alias))
  (#any-of? @route "get" "post" "put" "patch" "delete" "resources" "live"))
