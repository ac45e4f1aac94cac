"""Scans and pictures. Each becomes a PDF with an invisible text layer, and is read like any other PDF."""
