defmodule Backoff do
  def compute_delay(attempt), do: min(100 * 2 ** attempt, 5000)
end
