"""One module a format. Each has `read(data) -> Source`, and runs in an isolated process."""
