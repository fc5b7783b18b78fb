defmodule Stock do
  def reserve_items(available, count), do: max(available - count, 0)
end
