"""Relatives of LSA and eLSA that the thesis describes or proposes."""
