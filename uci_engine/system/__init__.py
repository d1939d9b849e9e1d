"""What Zermelo needs of the computer: streams, cores, threads and processes."""
