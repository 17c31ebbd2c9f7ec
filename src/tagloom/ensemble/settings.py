"""The `ensemble` section of params.yaml."""

from tagloom.settings import Settings


class EnsembleSettings(Settings):
    enabled: bool = False
