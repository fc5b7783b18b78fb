from rest_framework.permissions import IsAuthenticated


class IsBorrower(IsAuthenticated):
    def has_object_permission(self, request, view, loan):
        return loan.member == request.user
