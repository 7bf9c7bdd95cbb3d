"""Why the server turns a request away. Each has its HTTP status."""

from milliner.errors import InvalidInput, MillinerError


class Unidentified(InvalidInput):
    def __init__(
        self, message: str = "The token is missing, unknown, expired or revoked. Ask an admin for one."
    ) -> None:
        super().__init__(message)


class Forbidden(InvalidInput):
    """The policy does not allow it."""


class NotFound(InvalidInput):
    """It does not exist, or the caller may not know that it does."""


class Conflict(InvalidInput):
    """It does not fit the state that the run is in."""


class OverLimit(MillinerError):
    def __init__(self, message: str, retry_seconds: int) -> None:
        super().__init__(message)
        self.retry_seconds = retry_seconds


STATUSES: dict[type[MillinerError], int] = {
    Unidentified: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    OverLimit: 429,
    InvalidInput: 422,
    MillinerError: 503,
}


def status_of(error: MillinerError) -> int:
    return next(status for kind, status in STATUSES.items() if isinstance(error, kind))
