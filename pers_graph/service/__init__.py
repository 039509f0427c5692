"""What the command line, the HTTP API and Python callers all call."""
