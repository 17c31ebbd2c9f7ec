"""Several systems as one: a weighted mean of their marginals."""
