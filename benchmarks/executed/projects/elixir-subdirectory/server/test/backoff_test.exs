defmodule BackoffTest do
  use ExUnit.Case

  @tag :slow
  test "doubles the delay" do
    assert Backoff.compute_delay(2) == 400
  end
end
