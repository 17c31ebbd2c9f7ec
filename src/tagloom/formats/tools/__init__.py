"""The formats of labelling tools and shared tasks, and the writers."""
