"""Hand-written backtracking: the bit-mask search, and four teaching steps towards it."""
