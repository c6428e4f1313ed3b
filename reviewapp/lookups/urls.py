from django.urls import path

from reviewapp.lookups import views

urlpatterns = [
    path("lookups", views.lookups, name="lookups"),
    path("lookups/new", views.edit, name="new_lookup"),
    path("lookups/openfda", views.edit, {"openfda": True}, name="openfda"),
    path("lookups/<int:pk>", views.edit, name="lookup"),
    path("lookups/<int:pk>/remove", views.remove, name="remove_lookup"),
]
