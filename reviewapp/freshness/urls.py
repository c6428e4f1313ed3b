from django.urls import path

from reviewapp.freshness import views

urlpatterns = [path("freshness", views.freshness, name="freshness")]
