require "test_helper"

class SluggerTest < Minitest::Test
  def test_joins_words
    assert_equal "a-b", Slugger.create_slug("A b!")
  end
end
