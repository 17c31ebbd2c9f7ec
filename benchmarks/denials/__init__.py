"""How well the cues find denied findings."""
