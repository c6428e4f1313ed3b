from django.urls import path

from reviewapp.feedback.backtests import views as backtests
from reviewapp.feedback.exports import views as exports
from reviewapp.feedback.policy import views as policy
from reviewapp.feedback.proposals import views as proposals
from reviewapp.feedback.quality import views as quality
from reviewapp.feedback.rules import views as rules

urlpatterns = [
    path("proposals", proposals.proposals, name="proposals"),
    path("proposals/<uuid:id>", proposals.proposal, name="proposal"),
    path("proposals/<uuid:id>/<slug:name>", proposals.step, name="proposal_step"),
    path("backtests/<uuid:id>", backtests.backtest, name="backtest"),
    path("rules", rules.rules, name="rules"),
    path("rules/new/<slug:kind>", rules.new_rule, name="new_rule"),
    path("rules/<int:pk>", rules.rule, name="rule"),
    path("policies", policy.policies, name="policies"),
    path("policies/<slug:domain>", policy.policy, name="policy"),
    path("policies/<slug:domain>/rollout", policy.rollout, name="rollout"),
    path("policies/<slug:domain>/go-live", quality.go_live, name="go_live"),
    path("policies/<slug:domain>/comparison", quality.comparison, name="comparison"),
    path("policies/<slug:domain>/tuning", quality.tuning, name="tuning"),
    path("policies/<slug:domain>/scorer", quality.scorer, name="scorer"),
    path("policies/<slug:domain>/versions", policy.versions, name="policy_versions"),
    path("policies/<slug:domain>/versions/<int:number>", policy.restore, name="restore_policy"),
    path("exports", exports.exports, name="exports"),
    path("exports/cases.jsonl", exports.cases, name="export_cases"),
    path("exports/topics.csv", exports.topic_report, name="export_topics"),
]
