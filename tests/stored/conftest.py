# The pytest plugin would otherwise grade the stubs in the stored workspaces.
collect_ignore_glob = ["version-*"]
