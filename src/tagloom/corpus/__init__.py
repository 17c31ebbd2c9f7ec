"""Documents, spans, tag schemes, segmentation and splits."""
