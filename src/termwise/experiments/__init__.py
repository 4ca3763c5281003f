"""A study's config, plan and provenance, and the drivers that run methods on splits."""
