"""Tables and figures of the experiments with nearest neighbours."""
