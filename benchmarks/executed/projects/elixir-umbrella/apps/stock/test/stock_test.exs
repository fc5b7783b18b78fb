defmodule StockTest do
  use ExUnit.Case

  test "never goes below zero" do
    assert Stock.reserve_items(1, 2) == 0
  end
end
