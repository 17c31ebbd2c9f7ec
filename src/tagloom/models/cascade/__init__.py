"""The fast model, with its teacher for the sentences that it is least sure of."""
