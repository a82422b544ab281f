"""The `skyfold` command. Each subcommand imports its work when called, so `--help` is quick."""
