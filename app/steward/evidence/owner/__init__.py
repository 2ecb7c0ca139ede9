"""What only the owner can say: who they are, and what they chose to work on."""
