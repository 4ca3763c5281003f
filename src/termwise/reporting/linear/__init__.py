"""Tables and figures of the linear experiments."""
