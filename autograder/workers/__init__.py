"""Spread a class over cores or machines. Each worker is one long pytest run."""
