"""Judgement: obligations, the rules that rank them, and the owner's corrections."""
