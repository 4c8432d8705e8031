"""Our own constraint solver: a readable form to teach from, and a compiled one in compiled/.

Read the first in this order: engine, propagators, search, model. Other rules are in groups.
"""
