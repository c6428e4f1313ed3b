from django.urls import path

from reviewapp.quality import views

urlpatterns = [
    path("rubrics", views.rubrics, name="rubrics"),
    path("rubrics/new", views.edit, name="new_rubric"),
    path("rubrics/<slug:name>", views.edit, name="rubric"),
]
