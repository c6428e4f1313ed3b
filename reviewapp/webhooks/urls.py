from django.urls import path

from reviewapp.webhooks import views

urlpatterns = [
    path("webhooks", views.listing, name="webhooks"),
    path("webhooks/new", views.edit, name="new_webhook"),
    path("webhooks/<int:pk>", views.log, name="webhook"),
    path("webhooks/<int:pk>/edit", views.edit, name="edit_webhook"),
    path("webhooks/<int:pk>/test", views.send_test, name="test_webhook"),
    path("webhooks/<int:pk>/rotate", views.rotate, name="rotate_webhook"),
    path("webhooks/<int:pk>/delete", views.delete, name="delete_webhook"),
    path("webhooks/<int:pk>/resend", views.resend, name="resend"),
    path("webhooks/<int:pk>/resend/<uuid:id>", views.resend, name="resend"),
]
