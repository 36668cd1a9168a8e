"""What can be known of a project without playing it: its links and its problems. No Qt."""
