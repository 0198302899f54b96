"""What a step can do. Each file has a tool's arguments, its description and its code."""
