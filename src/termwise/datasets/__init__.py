"""The catalog, downloads, splits, and users' files."""
