"""Running every solver on every board, and reaching a verdict on each."""
