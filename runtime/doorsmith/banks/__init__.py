"""The compiler that serves both Play and export, and the files that it writes."""
