"""Read labelled or new text from files as people save them.

A file's bytes are a `Source`. Each format turns that into a `Grid` of text cells, and a grid with
its header found is a `Table`. `labelled`, `unlabelled` and `searchable` choose a table's columns.
"""
