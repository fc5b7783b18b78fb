from django.contrib import admin

from catalog.models import Author, Book

admin.site.register([Author, Book])
