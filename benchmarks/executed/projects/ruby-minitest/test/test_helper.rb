require "minitest/autorun"
require "slugger"
