"""One module for each subcommand of `derivations`."""
