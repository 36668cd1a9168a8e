"""Reading Aseprite files. An exported game never needs this, since it holds PNGs and clips."""
