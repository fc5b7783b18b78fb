from catalog.models import Book


def find_books(query):
    return Book.objects.filter(title__icontains=query).select_related("author")
