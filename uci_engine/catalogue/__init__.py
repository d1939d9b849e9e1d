"""The games on offer: their manifests, finding and checking them, and compiling them ahead."""
