"""What a browser does with a JupyterLab's address: asks for a kernel, and runs a cell in it.

Run as a program, with the address and the cell, it prints the reply and what the cell displayed.
"""

import json
import os
import sys
from urllib.request import urlopen

import websocket


def run(url, code):
    os.environ["no_proxy"] = "127.0.0.1"
    address, _, token = url.removeprefix("http://").partition("?")
    kernels = f"{address.partition('/')[0]}/api/kernels"
    started = urlopen(f"http://{kernels}?{token}", b"{}", 90)
    channel = websocket.create_connection(
        f"ws://{kernels}/{json.load(started)['id']}/channels?{token}",
        timeout=900,
    )
    header = {"msg_id": "1", "msg_type": "execute_request", "session": "s", "version": "5.3"}
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    channel.send(json.dumps({**request, "content": {"code": code, "silent": False}}))
    shown = []
    while (message := json.loads(channel.recv()))["msg_type"] != "execute_reply":
        shown.append(message["content"].get("data", {}).get("text/html"))
    return {**message["content"], "shown": list(filter(None, shown))}


if __name__ == "__main__":
    print(json.dumps(run(*sys.argv[1:])))
