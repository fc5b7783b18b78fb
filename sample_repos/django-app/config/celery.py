from celery import Celery

app = Celery("bookshelf")
app.autodiscover_tasks()
