from django.shortcuts import render

from catalog.forms import SearchForm
from catalog.search import find_books


def book_list(request):
    form = SearchForm(request.GET)
    books = find_books(form.cleaned_data["query"]) if form.is_valid() else []
    return render(request, "catalog/book_list.html", {"books": books})
