"""The rules, the symmetries and the published counts. No backend may import them."""
