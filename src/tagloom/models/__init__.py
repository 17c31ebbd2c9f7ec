"""Every kind of tagger, the protocol that they share, and the driver that trains them."""
