"""The default tagger: a fine-tuned encoder, under a head for tags and a head for whole spans."""
