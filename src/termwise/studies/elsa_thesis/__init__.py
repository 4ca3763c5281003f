"""The eLSA thesis's tables, figures and claims."""
