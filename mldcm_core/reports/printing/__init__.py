"""PDFs: a page for each student's family, a class summary, and the reteaching groups.

`material` gathers the exported tables. `family`, `summary` and `groups` each turn them into plain
data, which `typeset` hands to the Typst template of the same name.
"""
