"""Stands in for a job: `client.py SOCKET SCRIPT ARGUMENT...` ends as the forked script does."""

import os
import signal
import socket
import sys

signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C needs no traceback from each job

with socket.socket(socket.AF_UNIX) as server:
    server.connect(sys.argv[1])
    socket.send_fds(server, [b"\0".join(map(os.fsencode, sys.argv[2:]))], [0, 1, 2])
    status = server.recv(1)
sys.exit(status[0] if status else f"error: {sys.argv[-1]} was killed, perhaps for lack of memory")
