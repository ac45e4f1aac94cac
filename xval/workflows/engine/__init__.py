"""Gets a checker's review of each claim, at the least cost: what it reads, the cache, packing and batches."""
