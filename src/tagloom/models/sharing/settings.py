"""The `sharing` section of params.yaml."""

from pydantic import Field

from tagloom.core.settings import Settings


class SharingInputs(Settings):
    """What cross-prediction reads, so that a change to any other key does not rerun it."""

    enabled: bool = True


class SharingSettings(SharingInputs):
    threshold: float = Field(default=0.4, ge=0, le=1)
