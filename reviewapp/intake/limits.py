from dataclasses import dataclass

from rest_framework.exceptions import APIException


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"


@dataclass(frozen=True)
class Limit:
    field: str
    most: int
    unit: str

    @property
    def message(self) -> str:
        return f"Past the limit of {self.most:,} {self.unit}."

    def check(self, size: int) -> None:
        if size > self.most:
            raise TooLarge({self.field: self.message})


RESPONSE = Limit("response", 50_000, "characters")
GROUND_TRUTH = Limit("ground_truth", 50_000, "characters")
QUERY = Limit("query", 20_000, "characters")
CONTEXT = Limit("context", 500_000, "characters in context and history together")
METADATA = Limit("metadata", 16 * 1024, "bytes (16 kB)")
DEPTH = Limit("body", 32, "levels of JSON depth")
BODY = Limit("body", 20 * 1024 * 1024, "bytes (20 MB)")
BATCH = Limit("body", 1000, "requests in a batch")
COMMENT = Limit("comment", 10_000, "characters")
USER_ID = Limit("user_id", 255, "characters")
DEADLINE_MS = Limit("deadline_ms", 30_000, "ms")
