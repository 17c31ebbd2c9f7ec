"""Thin commands. Each imports the library when called, so that --help stays quick."""
