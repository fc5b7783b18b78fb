defmodule Orders do
  def fulfil_all(available, counts), do: Stock.reserve_items(available, Enum.sum(counts))
end
