from django.urls import path

from reviewapp.gateways import dify, litellm, pages
from reviewapp.gateways.proxy import views as proxy

urlpatterns = [
    path("v1/chat/completions", proxy.ChatCompletions.as_view()),
    path("v1/models", proxy.Models.as_view()),
    path("gateways/dify", dify.Dify.as_view()),
    path("gateways/litellm/beta/litellm_basic_guardrail_api", litellm.Guardrail.as_view()),
    path("connections", pages.overview, name="gateways"),
    path("connections/upstreams/new", pages.edit_upstream, name="new_upstream"),
    path("connections/upstreams/<int:pk>", pages.edit_upstream, name="upstream"),
    path("connections/upstreams/<int:pk>/delete", pages.delete_upstream, name="delete_upstream"),
    path("connections/keys/<int:pk>", pages.edit_key, name="gateway_key"),
]
