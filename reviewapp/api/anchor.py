from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from anchors.snapshot import knowledge_for
from reviewapp.api.base import KeyView
from reviewapp.api.shapes import Evidence
from reviewapp.intake.orders import AnchorRequest, OrderReader
from reviewapp.pipeline.checking import tools_for
from reviewapp.policies.store import settings_for
from verification.answer import Answer
from verification.briefing import brief
from verification.knowledge.approved import approved_answer
from verification.knowledge.plain import to_plain


class Anchor(s.Serializer[Any]):
    start = s.IntegerField(help_text="In code points of `query` as sent.")
    end = s.IntegerField()
    text = s.CharField()
    type = s.CharField(allow_blank=True)
    normal = s.CharField(help_text="A term's own name whichever alias was used, or a value in its plain form.")
    confidence = s.FloatField()


class Briefing(s.Serializer[Any]):
    anchors = Anchor(many=True)
    evidence = Evidence(many=True)
    prompt = s.CharField(allow_blank=True, help_text="A block to add to the bot's prompt.")
    approved_answer = s.CharField(allow_null=True, help_text="What a reviewer approved for this question before.")


class AnchorQuery(KeyView):
    @extend_schema(operation_id="anchor", request=AnchorRequest, responses=Briefing)
    def post(self, request: Request) -> Response:
        """What is known about a question, before the bot answers it. Nothing is stored."""
        given = self.read(AnchorRequest)
        query, metadata = given["query"], given.get("metadata") or {}
        domain = OrderReader(self.key.submit_scope).domain_for(metadata)
        knowledge = knowledge_for(domain)
        briefing = brief(query, knowledge, tools_for(given.get("as_of") or timezone.localdate(), settings_for(domain)))
        approved = approved_answer(Answer("", query, metadata=metadata, domain=domain), knowledge.rules)
        anchors = [
            {
                **a.span._asdict(),
                "text": a.span.of(query),
                "type": a.type,
                "normal": a.normal,
                "confidence": a.confidence,
            }
            for a in briefing.anchors
        ]
        known = {"anchors": anchors, "evidence": to_plain(briefing.evidence), "prompt": briefing.prompt}
        return Response(known | {"approved_answer": approved and approved.text})
