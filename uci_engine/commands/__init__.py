"""The subcommands of `zermelo`. Each module has a `main(argv)` that returns an exit status."""
