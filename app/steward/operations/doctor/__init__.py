"""`steward doctor`: what is wrong with the set-up, and how to fix each thing."""
