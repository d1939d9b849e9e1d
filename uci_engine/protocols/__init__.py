"""UCI and UGI, which differ in a few words and share one implementation."""
