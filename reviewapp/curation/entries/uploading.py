from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from anchors.problems import Refused
from reviewapp.accounts.roles import Role
from reviewapp.curation.entries.forms import UploadForm
from reviewapp.curation.importing.uploads import confirm_import, run_import, start_import
from reviewapp.jobs.models import Job
from reviewapp.pages.access import PageRequest, page


@page(Role.CURATOR)
def upload(request: PageRequest) -> HttpResponse:
    form = UploadForm(request.user, request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            job = start_import(form.cleaned_data["files"], form.cleaned_data["domain"] or None, request.user)
            return redirect("curation:import", job.pk)
        except Refused as refusal:
            form.add_error("files", str(refusal))
    return render(request, "curation/upload.html", {"form": form})


@page(Role.CURATOR)
def import_job(request: PageRequest, pk: int) -> HttpResponse:
    """First the preview, and once that is confirmed, the import itself."""
    job = get_object_or_404(Job, pk=pk, kind=run_import.name, payload__user=request.user.pk)
    if request.method == "POST":
        return redirect("curation:import", confirm_import(job, request.user).pk)
    return render(request, "curation/import.html", {"job": job, "names": list(job.payload["files"].values())})
