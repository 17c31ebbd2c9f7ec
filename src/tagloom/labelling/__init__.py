"""The labelling loop: what to label next, and taking the work back in."""
