"""Reading and checking each input layout."""
