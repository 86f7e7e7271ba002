"""A backlog of marks, from folders and cases, ordered for searching. It advises, and removes nothing."""
