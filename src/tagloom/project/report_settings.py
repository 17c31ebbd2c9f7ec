"""The `report` section of params.yaml."""

from tagloom.core.settings import Settings


class ReportSettings(Settings):
    include_text: bool = True
