"""The constraints. Each one removes the values that it can prove to be useless."""
