"""Proposes a change, makes it on a copy of the text, and proves it by predicting again."""
