"""Starts, confines and watches the processes that run code we do not trust.

In the grader's process:  `launcher` starts a worker (by `forking` or `spawning`), `worker` talks to
                          it, and `watchdog` stops it.
In the worker's process:  `server` confines it, with `linux`, `macos` or `windows`. Where the kernel
                          cannot, `guard` does what Python can.
"""
