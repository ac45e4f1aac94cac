"""What code makes of the checkers' answers: quotes anchored, guards applied, and the two verdicts joined."""
