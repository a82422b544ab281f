"""Starting local jobs from a process that has already imported the numerical libraries.

Importing them takes up to two seconds, far longer than most jobs' work. Each job is still a
process of its own, forked from the warm one, and runs the same script as on a cluster.
"""
