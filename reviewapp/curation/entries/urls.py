from django.urls import path, re_path

from reviewapp.curation.entries import disputes, editing, history, uploading

_KIND = r"^(?P<kind>facts|terms)"
_ENTRY = _KIND + r"/(?P<pk>[0-9]{1,15})"

app_name = "curation"
urlpatterns = [
    re_path(_KIND + "$", editing.entries, name="entries"),
    re_path(_KIND + r"/export\.(?P<form>xlsx|csv|jsonl)$", editing.export_entries, name="export"),
    re_path(_KIND + "/new$", editing.edit, name="add"),
    re_path(_ENTRY + "$", editing.edit, name="edit"),
    re_path(_ENTRY + "/remove$", editing.remove, name="remove"),
    re_path(_ENTRY + r"/restore/(?P<version>[0-9]{1,15})$", editing.restore, name="restore"),
    path("disputes", disputes.disputes, name="disputes"),
    path("disputes/keep/<int:pk>", disputes.settle, name="settle"),
    path("upload", uploading.upload, name="upload"),
    path("upload/<int:pk>", uploading.import_job, name="import"),
    path("history", history.history, name="history"),
    path("history/<int:number>", history.revision, name="revision"),
]
