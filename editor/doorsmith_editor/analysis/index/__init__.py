"""What each file defines and refers to, kept current as the project is edited."""
