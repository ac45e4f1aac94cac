"""Who someone is, and what is kept from whom."""
