"""The back end for a browser. This half runs under Pyodide, and the scripts in `page` draw and play what it gives."""
