from datetime import date

from celery import shared_task

from loans.fines import fine
from loans.models import Loan


@shared_task
def remind_late_borrowers():
    for loan in Loan.objects.filter(due__lt=date.today()):
        loan.member.email_user("Overdue", f"You owe {fine(loan.due, date.today())} cents.")
