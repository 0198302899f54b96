"""`treeseeker doctor`: the settings in force, and whether each thing that they name works."""
