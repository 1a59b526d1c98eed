"""Attention over a text's tokens or clauses: the kind, its network, and the training of that."""
