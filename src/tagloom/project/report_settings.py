"""The `report` section of params.yaml."""

from tagloom.core.settings import Settings


class ReportSettings(Settings):
    include_text: bool = True
    """With `false`, `reports/index.html` quotes none of your text, ids or file names."""
