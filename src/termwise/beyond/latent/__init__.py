"""The thesis's controls, related methods and future work, as contenders."""
