"""Lends the probe another place's network, resolver and hosts file.

A *relay* is a small program that runs at that place. It only looks names up and passes bytes on,
so TLS, logins and secrets stay in this process.
"""
