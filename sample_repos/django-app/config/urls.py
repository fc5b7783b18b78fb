from django.urls import include, path

urlpatterns = [path("books/", include("catalog.urls")), path("api/", include("loans.urls"))]
