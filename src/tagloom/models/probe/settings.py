"""What the probe chooses among."""

from pydantic import Field

from tagloom.core.settings import Settings
from tagloom.encoders.settings import EncoderSettings


class ProbeSettings(Settings):
    encoders: dict[str, EncoderSettings] = Field(default={})  # by variant
