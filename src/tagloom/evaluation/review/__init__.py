"""The search for wrong labels."""
