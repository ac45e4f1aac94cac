"""E-mail, as saved by Outlook (.msg) and by every other program (.eml)."""
