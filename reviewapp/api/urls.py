from django.urls import path
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularAPIView

from reviewapp.api import anchor, proposals, reviews, submissions, sync

app_name = "api"
urlpatterns = [
    path("anchor", anchor.AnchorQuery.as_view(), name="anchor"),
    path("verify", submissions.Verify.as_view(), name="verify"),
    path("submissions", submissions.Submit.as_view(), name="submit"),
    path("submissions/<uuid:id>", submissions.SubmissionResult.as_view(), name="submission"),
    path("submissions/<uuid:id>/report", submissions.Report.as_view(), name="report"),
    path("reviews", reviews.Reviews.as_view(), name="reviews"),
    path("reviews/next", reviews.NextReview.as_view(), name="next-review"),
    path("reviews/<uuid:id>/decision", reviews.Decide.as_view(), name="decision"),
    path("proposals", proposals.Proposals.as_view(), name="proposals"),
    path("proposals/<uuid:id>/approve", proposals.Approve.as_view(), name="approve-proposal"),
    path("proposals/<uuid:id>/reject", proposals.Reject.as_view(), name="reject-proposal"),
    path("proposals/<uuid:id>/undo", proposals.Undo.as_view(), name="undo-proposal"),
    path("sync/<slug:feed>", sync.Sync.as_view(), name="sync"),
    path(
        "schema",
        SpectacularAPIView.as_view(
            authentication_classes=[], renderer_classes=[OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]
        ),
        name="schema",
    ),
]
