"""Plays a Deployment out on paper: its brokers start, and its clients connect. No I/O is done."""
