"""Looking after an installation: settings and keys, stored sources, and the doctor."""
