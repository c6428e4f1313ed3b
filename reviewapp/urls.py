from django.urls import URLPattern, URLResolver, include, path

from reviewapp.api import health

urlpatterns: list[URLPattern | URLResolver] = [
    path("healthz", health.ready),
    path("livez", health.alive),
    path("api/v1/", include("reviewapp.api.urls")),
    path("", include("reviewapp.console.urls")),
    path("", include("reviewapp.dashboards.urls")),
    path("", include("reviewapp.feedback.urls")),
    path("", include("reviewapp.gateways.urls")),
    path("", include("reviewapp.judge.urls")),
    path("", include("reviewapp.lookups.urls")),
    path("", include("reviewapp.quality.urls")),
    path("", include("reviewapp.sync.urls")),
    path("", include("reviewapp.freshness.urls")),
    path("", include("reviewapp.webhooks.urls")),
    path("", include("reviewapp.curation.entries.urls")),
    path("", include("reviewapp.curation.library.urls")),
]

handler400 = "reviewapp.problems.bad_request"
handler404 = "reviewapp.problems.not_found"
handler500 = "reviewapp.problems.server_error"
