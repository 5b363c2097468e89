"""The judge's side of a worker: starting it, watching it, and trusting nothing that it says."""
