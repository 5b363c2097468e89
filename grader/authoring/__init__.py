"""What an instructor writes: the API, loading it, and the stub that follows from it."""
