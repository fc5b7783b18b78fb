import os

SECRET_KEY = os.environ["SECRET_KEY"]
ROOT_URLCONF = "config.urls"
INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "rest_framework",
    "catalog",
    "loans",
]
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "bookshelf"}}
