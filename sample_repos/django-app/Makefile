.PHONY: test lint migrations deploy

test:
	python manage.py test

lint:
	ruff check .

migrations:
	python manage.py makemigrations

deploy:
	./scripts/deploy.sh
