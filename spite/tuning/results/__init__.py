"""What the folder of a tuning run holds, as tables, text and playable levels."""
