from collections.abc import Callable
from typing import Any, ClassVar
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from anchors import changes
from reviewapp.accounts.models import Actor
from reviewapp.accounts.roles import Role
from reviewapp.api.base import KeyView
from reviewapp.api.errors import Conflict
from reviewapp.api.paging import PageQuery, page, page_of
from reviewapp.feedback.models import Proposal
from reviewapp.feedback.proposals import deciding
from reviewapp.feedback.proposals.summaries import summary_of


class ProposalShape(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    kind = serializers.ChoiceField(Proposal.Kind.values)
    state = serializers.ChoiceField(Proposal.State.values)
    domain = serializers.CharField()
    summary = serializers.CharField()
    submissions = serializers.ListField(child=serializers.UUIDField(), help_text="Whose reviews asked for it.")
    votes = serializers.IntegerField()

    class Meta:
        ref_name = "Proposal"


def _shown(proposal: Proposal) -> dict[str, Any]:
    submissions = [str(vote.submission_id) for vote in proposal.votes.all()]
    return {
        "id": str(proposal.pk),
        "kind": proposal.kind,
        "state": proposal.state,
        "domain": proposal.domain,
        "summary": summary_of(proposal.lesson),
        "submissions": submissions,
        "votes": len(submissions),
    }


class Proposals(KeyView):
    roles = (Role.CURATOR,)

    @extend_schema(
        operation_id="list_proposals", parameters=[PageQuery], responses=page_of("ProposalPage", ProposalShape)
    )
    def get(self, request: Request) -> Response:
        """The pending proposals, those with the most votes first."""
        pending = Proposal.objects.visible_to(self.key, Role.CURATOR).filter(state=Proposal.State.PENDING)
        return page(request, pending.most_wanted_first(), _shown)


class _Step(KeyView):
    roles = (Role.CURATOR,)
    step: ClassVar[Callable[[Proposal, Actor], None]]

    def post(self, request: Request, id: UUID) -> Response:
        proposal = Proposal.objects.visible_to(self.key, Role.CURATOR).get(pk=id)
        try:
            type(self).step(proposal, self.key)
        except changes.Conflict as error:
            raise Conflict(str(error)) from None
        return Response(_shown(proposal))


def _documented(name: str) -> Any:
    return extend_schema_view(
        post=extend_schema(operation_id=f"{name}_proposal", request=None, responses=ProposalShape)
    )


@_documented("approve")
class Approve(_Step):
    """Put a proposal into effect, in every process, at once. 409 if it is not pending."""

    step = deciding.approve


@_documented("reject")
class Reject(_Step):
    """Set a proposal aside until its votes have doubled. 409 if it is not pending."""

    step = deciding.reject


@_documented("undo")
class Undo(_Step):
    """Take back an approval or a rejection. 409 if what it changed has been edited since."""

    step = deciding.undo
