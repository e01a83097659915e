"""The bundled algorithms: one to a file, each with its own entry point."""
