"""The `report` section of params.yaml."""

from tagloom.settings import Settings


class ReportSettings(Settings):
    include_text: bool = True
