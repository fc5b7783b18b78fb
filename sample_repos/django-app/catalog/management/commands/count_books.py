from django.core.management.base import BaseCommand

from catalog.models import Book


class Command(BaseCommand):
    def handle(self, *args, **options):
        self.stdout.write(str(Book.objects.count()))
