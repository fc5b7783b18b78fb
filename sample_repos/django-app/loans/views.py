from rest_framework import viewsets

from loans.models import Loan
from loans.permissions import IsBorrower
from loans.serializers import LoanSerializer


class LoanViewSet(viewsets.ModelViewSet):
    queryset = Loan.objects.all()
    serializer_class = LoanSerializer
    permission_classes = [IsBorrower]
