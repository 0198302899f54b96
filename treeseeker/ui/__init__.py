"""The web page: asking, checking and correcting without a terminal."""
