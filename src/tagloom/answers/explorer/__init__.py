"""The pages of `tagloom explore`."""
