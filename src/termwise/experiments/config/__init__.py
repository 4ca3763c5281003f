"""A study file as typed objects, checked before any job starts."""
