"""Plain text: its sentences, terms and typography, and its safe forms in a page, file or spreadsheet."""
