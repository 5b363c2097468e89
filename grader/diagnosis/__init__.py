"""Why a part failed. Each rule gives a Finding only if it fits every case."""
