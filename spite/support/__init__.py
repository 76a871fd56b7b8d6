"""What every package needs and the game does not decide: errors, files, checked values and display."""
