"""The subcommands. Each imports its work only when called, so that `--help` is quick."""
