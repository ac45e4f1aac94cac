"""Files to text with pages, tables of claims, and passage search."""
