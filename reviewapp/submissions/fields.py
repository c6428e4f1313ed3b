import json
from typing import Any

from django.db import models


class JsonText(models.Field[Any, Any]):
    """JSON kept as written. PostgreSQL's own type reorders keys, and a stored answer must read as it was sent."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else json.loads(value)
