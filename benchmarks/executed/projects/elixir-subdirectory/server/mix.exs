defmodule Backoff.MixProject do
  use Mix.Project

  def project do
    [
      app: :backoff,
      version: "0.1.0"
    ]
  end
end
