"""Recipes as the tests need them."""

from umbrage.recipe.loading import draft_recipe


def load_recipe(name, profiles=(), changes=()):
    return draft_recipe(name, profiles, changes).checked()
