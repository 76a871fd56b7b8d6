"""The learned evaluation: its inputs, its integer arithmetic and its weights file."""
