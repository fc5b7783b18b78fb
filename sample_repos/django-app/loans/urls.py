from rest_framework.routers import DefaultRouter

from loans.views import LoanViewSet

router = DefaultRouter()
router.register("loans", LoanViewSet)
urlpatterns = router.urls
