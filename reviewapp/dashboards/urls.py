from django.urls import path

from reviewapp.dashboards import views
from reviewapp.dashboards.scraping import Metrics

urlpatterns = [
    path("dashboards", views.overview, name="dashboards"),
    path("dashboards/checks", views.checks, name="check_figures"),
    path("dashboards/knowledge", views.knowledge, name="knowledge_health"),
    path("dashboards/reviewers", views.reviewers, name="reviewer_figures"),
    path("dashboards/answers", views.behind, name="behind"),
    path("dashboards/names", views.named, name="named"),
    path("metrics", Metrics.as_view()),
]
