"""Rules of text: words, names, numbers, dates and sentences. No state and no I/O."""
