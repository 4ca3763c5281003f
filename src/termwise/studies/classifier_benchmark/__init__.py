"""wordsum against its peers, and eLSA against its relatives."""
