"""From a file to a dataset."""
