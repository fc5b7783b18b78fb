.PHONY: test lint format release

test:
	python -m pytest

lint:
	ruff check .

format:
	ruff format .

release: test
	python -m build
	twine upload dist/*
