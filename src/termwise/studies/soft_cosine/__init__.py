"""The soft cosine paper's tables, figures and claims."""
