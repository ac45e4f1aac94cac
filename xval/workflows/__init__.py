"""What the pages, the command line and the Python API all call."""
