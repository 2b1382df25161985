"""One module a command: a function of the module's name, or a `GROUP` of subcommands."""
