from datetime import date

from django.test import SimpleTestCase

from loans.fines import fine


class FineTests(SimpleTestCase):
    def test_each_late_day_costs(self):
        self.assertEqual(fine(date(2025, 1, 1), date(2025, 1, 3)), 40)
