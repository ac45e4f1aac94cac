"""Migrations and every line of SQL."""
