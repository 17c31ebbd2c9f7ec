"""A user's DVC project: its params, creation and runs."""
