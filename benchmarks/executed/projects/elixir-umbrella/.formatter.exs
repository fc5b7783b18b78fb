[inputs: ["mix.exs", "apps/*/{lib,test}/**/*.{ex,exs}"]]
