"""Starts, confines and watches the processes that run code we do not trust."""
