"""Making the chess network: generate, label, train, quantise."""
