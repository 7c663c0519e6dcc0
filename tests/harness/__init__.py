"""Runs the real program, nginx and PostgreSQL for the tests. The fixtures are in conftest.py."""

from .chat import Turn
from .shop import Shop
from .system import BINARY, ROOT, eventually, free_port

__all__ = ["BINARY", "ROOT", "Shop", "Turn", "eventually", "free_port"]
