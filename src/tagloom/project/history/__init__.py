"""Each run is a git tag. DVC's cache has its models and predictions."""
