from django.test import TestCase

from catalog.search import find_books


class SearchTests(TestCase):
    def test_an_empty_shelf_has_no_match(self):
        self.assertFalse(find_books("dune"))
