from django.http import HttpResponse
from django.shortcuts import redirect

from reviewapp.accounts.roles import Role
from reviewapp.pages.access import PageRequest, may_open, page
from reviewapp.submissions.models import Submission


@page()
def home(request: PageRequest) -> HttpResponse:
    user = request.user
    if may_open(user, (Role.ADMIN,), everywhere=True) and not Submission.objects.exists():
        return redirect("setup")
    if user.has_role(Role.REVIEWER):
        return redirect("queue")
    return redirect("curation:entries", "facts") if user.has_role(Role.CURATOR) else redirect("audit")
