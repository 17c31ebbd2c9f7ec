"""How good each system is: scores, verdicts, the forecast and the list of suspect labels."""
