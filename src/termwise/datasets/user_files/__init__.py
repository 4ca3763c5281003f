"""Read labelled or new text from files as people save them."""
