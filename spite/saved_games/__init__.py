"""The games that people played at the table: storing them, and reading them back."""
