"""Failures that every interface reports to its caller in the same words."""


class CqError(Exception):
    """A failure whose message is meant for the user."""

    http_status = 422


class InvalidInputError(CqError):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")
        self.field = field


class UnknownUnitError(CqError):
    """Also raised for a unit that the caller may not see, so that the two cannot be told apart."""

    http_status = 404

    def __init__(self, unit_id: str) -> None:
        super().__init__(f"unit_id: no knowledge unit has the id {unit_id[:80]!r}")


class NotAllowedError(CqError):
    """The caller lacks the role or the scope."""

    http_status = 403


class ConflictError(CqError):
    """The thing is no longer in a state that allows this."""

    http_status = 409


class RateLimitedError(CqError):
    http_status = 429

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
