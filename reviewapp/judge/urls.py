from django.urls import path

from reviewapp.judge import views

urlpatterns = [path("judge", views.judge, name="judge")]
