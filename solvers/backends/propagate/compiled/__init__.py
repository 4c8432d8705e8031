"""The compiled constraint solver: forward checking on rows and columns, in vector registers."""
