"""From one version of a text to the next: which claims stay the same, and how two people's edits join."""
