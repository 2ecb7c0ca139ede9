"""The words and phrases that the built-in judge knows. Lists only: the rules that use them are one level up."""
