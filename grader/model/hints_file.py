"""Reads an author's hints.toml."""

import tomllib


def templates(text: str) -> dict[str, str]:
    """Each template by its id. One under `[part]` is stored as "part/id"."""
    flat = {}
    for name, entry in tomllib.loads(text).items():
        if isinstance(entry, dict):
            for id, template in entry.items():
                flat[f"{name}/{id}"] = str(template)
        else:
            flat[name] = str(entry)
    return flat
