"""Optional capabilities, which are off until the operator allows them and an agent asks."""
