"""What the rules need: input functions, fingerprints of code, and the frame of a script."""
