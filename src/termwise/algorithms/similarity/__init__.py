"""Document similarities and nearest neighbours."""
