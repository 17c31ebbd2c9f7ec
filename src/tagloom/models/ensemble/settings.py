"""The `ensemble` section of params.yaml."""

from tagloom.core.settings import Settings


class EnsembleSettings(Settings):
    enabled: bool = False
    """Whether to try a weighted combination of the variants and the CRF."""
