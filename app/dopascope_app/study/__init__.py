"""A study's figures, tables and files, for the page, the command line and Python alike."""
