"""The trusted core. A certificate is believed only as far as this folder and the rules are right.

`formula` states a claim in clauses, `lrat` checks a refutation, `claim` joins the two, and
`certificate` feeds them from a file. Nothing here may import a solver or the prover.
"""
