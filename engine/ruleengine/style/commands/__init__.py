"""The commands. Every run imports them, so each imports its heavy parts only when it runs."""
