"""From facts to an answer: challenge them, write from them, verify what is written."""
