"""One Report, and every format that it is written in."""
