from django.urls import path

from reviewapp.sync import views

urlpatterns = [
    path("feeds", views.feeds, name="feeds"),
    path("feeds/new", views.edit, name="new_feed"),
    path("feeds/<int:pk>", views.edit, name="feed"),
    path("feeds/<int:pk>/compare", views.compare_now, name="compare_feed"),
    path("feeds/arrivals/<int:pk>", views.arrival, name="arrival"),
]
