"""The menus, each with the actions behind it."""
