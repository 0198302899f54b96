"""llama.cpp's server, from the runtime that TreeSeeker ships, as a program of its own.

It takes a GGUF file, a context size and a key, prints its address, and ends with its input.
All else is as `llama-server` has it by default, unlike the embedded model's settings.
"""

import sys

import xllamacpp

if __name__ == "__main__":
    path, context, key = sys.argv[1:]
    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx, params.n_parallel = path, int(context), 1
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()
