"""The base of every value that is stored, hashed or shown to a model."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # Validators are built on first use, so a command pays only for the types that it touches.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
