"""Methods of a contest."""
