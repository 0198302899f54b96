"""TreeMem: what each branch remembers."""
