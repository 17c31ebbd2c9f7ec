"""The `sharing` section of params.yaml."""

from pydantic import Field

from tagloom.core.settings import Settings


class SharingSettings(Settings):
    enabled: bool = True
    threshold: float = Field(default=0.4, ge=0, le=1)
