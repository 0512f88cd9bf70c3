"""Decks: ordered slides from any lessons, as a TOML file, a link or one offline page."""

from dopascope_app.decks.deck import Deck, load, read
from dopascope_app.decks.files import DeckError

__all__ = ["Deck", "DeckError", "load", "read"]
