"""The `ensemble` section of params.yaml."""

from tagloom.core.settings import Settings


class EnsembleSettings(Settings):
    enabled: bool = False
