"""Lays out a pack: looks up its cells, words its figures and places its blocks."""
