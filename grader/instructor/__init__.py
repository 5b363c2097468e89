"""What an instructor uses: checks, releases, a class, and pull requests."""
