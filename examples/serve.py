"""Asks `stoneline serve` for the best move of two positions at once."""

import json
import subprocess

POSITIONS = ["h8 h9 i9", "h8 a1 i8 a3 j8 a5"]

with subprocess.Popen(
    ["stoneline", "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
) as server:
    assert server.stdin and server.stdout
    for position in POSITIONS:
        request = {"id": position, "op": "lines", "position": position, "nodes": 50_000}
        print(json.dumps(request), file=server.stdin)
    server.stdin.close()

    for line in server.stdout:
        message = json.loads(line)
        if "error" in message:
            print(message["id"], "->", message["error"])
        elif "result" in message:
            best = message["result"]["lines"][0]
            print(message["id"], "->", best["move"], f"{best['chance']:.0%}")
