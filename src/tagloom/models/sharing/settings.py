"""The `sharing` section of params.yaml."""

from pydantic import Field

from tagloom.core.settings import Settings


class SharingSettings(Settings):
    enabled: bool = True
    """Whether the CRF also learns from the second corpus, if there is one."""
    threshold: float = Field(default=0.4, ge=0, le=1)
    """The agreement, from 0 to 1, above which a pair of labels is adopted."""
