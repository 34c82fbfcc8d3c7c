"""Turns Compose, properties and env files into a Deployment. It neither predicts nor fixes."""
