"""What a draft cites, and whether its citations bear it out."""
