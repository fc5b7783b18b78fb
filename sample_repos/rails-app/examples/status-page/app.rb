require "sinatra"

get("/") { "All is well" }
