defmodule OrdersTest do
  use ExUnit.Case

  test "reserves every order" do
    assert Orders.fulfil_all(5, [1, 2]) == 2
  end
end
