"""What the probe chooses among."""

from pydantic import Field

from tagloom.encoding.settings import EncoderSettings
from tagloom.settings import Settings


class ProbeSettings(Settings):
    encoders: dict[str, EncoderSettings] = Field(default={})  # by variant
