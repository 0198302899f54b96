"""The compact profile: the steps that a small model does differently."""
