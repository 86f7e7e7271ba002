"""The known prints of a case, and the window in which a mark is compared with them."""
