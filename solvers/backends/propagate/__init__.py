"""Our own constraint solver: a readable form to teach from, and a compiled one in compiled/.

Read the first in this order: state, events, engine, propagators/, branching, search, model.
"""
