from django.urls import path

from reviewapp.curation.library import passages, sources, works

app_name = "library"
urlpatterns = [
    path("library", works.works, name="works"),
    path("library/<int:pk>", works.work, name="work"),
    path("library/<int:pk>/remove", works.remove, name="remove"),
    path("library/<int:pk>/repeal", works.repeal, name="repeal"),
    path("library/missing", sources.missing, name="missing"),
    path("library/missing/settle", sources.settle, name="settle"),
    path("library/complete", sources.complete, name="complete"),
    path("passages/<slug:document>/<int:position>", passages.passage, name="passage"),
    path("passages/<slug:document>/<int:position>/<int:number>.png", passages.picture, name="picture"),
]
