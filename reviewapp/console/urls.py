from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from reviewapp.console import signing_in

urlpatterns = [
    path("", signing_in.home, name="home"),
    path("login", signing_in.Login.as_view(), name="login"),
    path("logout", LogoutView.as_view(), name="logout"),
    path("password", signing_in.Password.as_view(), name="password"),
    path("language", set_language, name="set_language"),
]
