"""Which wordings count as one phrase: surely, by suggestion, or by the user's choice."""
