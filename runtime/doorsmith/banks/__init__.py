"""Compiling a project into banks, one for each scene, and storing them. Play and export share this compiler."""
