"""What several routes take."""

from datetime import date
from typing import Annotated

from fastapi import Header, Path
from pydantic import BaseModel, ConfigDict, Field

from milliner.runs.admission import LONGEST_REQUEST

RUN_ID = r"^[0-9A-Za-z-]{1,64}$"

RunId = Annotated[str, Path(pattern=RUN_ID)]
Words = Annotated[str, Field(min_length=1, max_length=LONGEST_REQUEST)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Today = Annotated[date, Field(ge=date(1900, 1, 1), lt=date(3000, 1, 1))]
IdempotencyKey = Annotated[
    str | None,
    Header(max_length=200, description="A second request with this key gives the first one's run, and starts none."),
]


class Body(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)
