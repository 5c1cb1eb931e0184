"""Recipes: TOML files that choose among named parts of the one trainer."""
