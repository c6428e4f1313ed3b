from django.contrib.auth.views import LogoutView
from django.urls import path, re_path
from django.views.i18n import set_language

from reviewapp.console import answers, home, playground, signing_in
from reviewapp.console.admin import domains, erasing, keys, setup, users
from reviewapp.console.audit import proving, searching, story
from reviewapp.console.item import deciding, showing, teamwork, terms
from reviewapp.console.queue import views as queue
from reviewapp.sso import views as sso

urlpatterns = [
    path("", home.home, name="home"),
    path("login", signing_in.Login.as_view(), name="login"),
    path("login/sso", sso.start, name="sso"),
    path("login/sso/callback", sso.finish, name="sso_callback"),
    path("logout", LogoutView.as_view(), name="logout"),
    path("password", signing_in.Password.as_view(), name="password"),
    path("language", set_language, name="set_language"),
    path("queue", queue.queue, name="queue"),
    path("queue/pulse", queue.pulse, name="pulse"),
    path("queue/next", queue.take_next, name="next"),
    path("queue/<uuid:id>", showing.item, name="item"),
    path("queue/<uuid:id>/decide", deciding.decide_item, name="decide"),
    path("queue/<uuid:id>/preview", deciding.preview_edit, name="preview_edit"),
    path("queue/<uuid:id>/lease", teamwork.keep_lease, name="lease"),
    path("queue/<uuid:id>/skip", teamwork.skip_item, name="skip"),
    path("queue/<uuid:id>/assign", teamwork.assign_item, name="assign"),
    path("queue/<uuid:id>/comment", teamwork.comment, name="comment"),
    path("queue/<uuid:id>/reopen", teamwork.reopen_item, name="reopen"),
    path("queue/<uuid:id>/term", terms.add_term, name="add_term"),
    path("answers", answers.answers, name="answers"),
    path("playground", playground.playground, name="playground"),
    path("audit", searching.audit, name="audit"),
    re_path(r"^audit/export\.(?P<form>csv|jsonl)$", searching.export, name="audit_export"),
    path("audit/proof", proving.proof, name="proof"),
    path("audit/proof/<int:pk>", proving.proof, name="proof"),
    path("audit/head", proving.export_head, name="audit_head"),
    path("audit/story/<uuid:id>", story.story, name="story"),
    path("setup", setup.setup, name="setup"),
    path("setup/key", setup.first_key, name="first_key"),
    path("setup/answer", setup.first_answer, name="first_answer"),
    path("domains", domains.domains, name="domains"),
    path("users", users.users, name="users"),
    path("users/new", users.edit_user, name="add_user"),
    path("users/<int:pk>", users.edit_user, name="user"),
    path("users/<int:pk>/password", users.new_password, name="new_password"),
    path("users/<int:pk>/active", users.switch_user, name="switch_user"),
    path("keys", keys.keys, name="keys"),
    path("keys/<int:pk>/revoke", keys.revoke, name="revoke_key"),
    path("erasure", erasing.erasure, name="erasure"),
]
