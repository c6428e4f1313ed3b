from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from reviewapp.accounts.roles import Role
from reviewapp.intake import limits
from reviewapp.pages.access import PageRequest, page
from reviewapp.submissions.erasing import erase_user
from reviewapp.submissions.models import SubmissionText


class ErasureForm(forms.Form):
    user_id = forms.CharField(
        label=_("User id"), max_length=limits.USER_ID.most, help_text=_("As the chatbot sent it in metadata.user_id.")
    )


@page(Role.ADMIN, everywhere=True)
def erasure(request: PageRequest) -> HttpResponse:
    """Both steps are posts, which keeps the id out of addresses and so out of logs."""
    form = ErasureForm(request.POST or None)
    user_id = form.cleaned_data["user_id"] if form.is_valid() else ""
    if user_id and request.POST.get("confirmed") == user_id:
        count = erase_user(user_id, by=request.user)
        done = ngettext("The texts of %(n)d answer were erased.", "The texts of %(n)d answers were erased.", count)
        messages.success(request, done % {"n": count})
        return redirect("erasure")
    found = SubmissionText.objects.filter(user_id=user_id).count() if user_id else 0
    context = {"form": form, "user_id": user_id, "found": found, "retention_days": settings.RETENTION_DAYS}
    return render(request, "admin/erasure.html", context)
