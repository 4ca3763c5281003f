"""What is particular to one source: its tables, figures and claims."""
