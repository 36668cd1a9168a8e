"""Why a game cannot be won: working back from the goal through what is never true."""
