"""Addresses to sources: snapshots of pages, what a draft cites, and fetching again."""
