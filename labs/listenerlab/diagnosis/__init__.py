"""Puts what the probe observed to the judge, and chooses the words for it. No I/O is done."""
