"""Sources that come filled in. None exists until an admin saves it, and none is called until it is turned on."""

from typing import Any

_DOSE = r"(\d[\d,]*(?:\.\d+)? ?(?:mg|mcg|g))\b"
_PERIOD = r"(\d+(?:\.\d+)?(?: (?:to|and) \d+(?:\.\d+)?)? (?:minutes|hours|days))"

OPENFDA: dict[str, Any] = {
    "name": "openfda",
    "domain": "medical",
    "url": "https://api.fda.gov/drug/label.json?search=openfda.generic_name:%22{anchor}%22&sort=effective_time:desc&limit=5",
    "auth": "basic",
    "term_types": "drug|药品|药物",
    "sendable": "[A-Za-z][A-Za-z0-9 -]*",  # Anything else is a 400, or would be read as part of the search.
    # A name also matches combination products and other routes. The newest label for one substance by mouth is used.
    "records": (
        "results[?length(openfda.substance_name || `[]`) == `1` && contains(openfda.route || `[]`, 'ORAL')] | [:1]"
    ),
    "not_found": "error.code == 'NOT_FOUND'",
    "source": "openFDA label {id}",
    "updated": "{effective_time}",
    "may_rewrite": False,  # The FDA calls the data unvalidated.
    "fresh_seconds": 86_400,
    "kept_hours": 30 * 24,
    "rate": 3,  # With the burst, within 240 a minute.
    "burst": 60,
}
OPENFDA_MAPPINGS = [
    {"attribute": "active ingredient|active substance|活性成分", "value": "{openfda.substance_name[0]}"},
    {
        "attribute": "maximum daily dose|每日最大剂量",
        "value": "{dosage_and_administration}",
        "extract": rf"(?i)maximum (?:recommended )?(?:total )?daily dos(?:e|age)[^.\d|]{{0,60}}{_DOSE}(?:$|[^/])",
    },
    {
        "attribute": "half-life|elimination half-life|半衰期",
        "value": "{pharmacokinetics || clinical_pharmacology}",
        "extract": rf"(?i)(?:elimination|terminal) half-life[^.\d|]{{0,60}}{_PERIOD}",
    },
    {
        "attribute": "contraindications|contraindicated|禁忌",
        "value": "{contraindications}",
        "extract": r"(?i)contraindicated in ([^.:;(|]{3,120})[.;(]",
    },
]
