from django.urls import path

from catalog import views

urlpatterns = [path("", views.book_list, name="book-list")]
