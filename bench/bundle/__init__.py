"""Building the download: a folder that needs no Python, with every game compiled."""
