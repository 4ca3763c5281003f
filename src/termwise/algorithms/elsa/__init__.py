"""LSA, and word weights learned through it."""
