"""The `perceptron-repl` program."""

import gc
import os
import sys


def main() -> None:
    # Starting and leaving are most of a short session, so both are cut to the bone.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more take longer to start than they save
    sys.modules["scipy"] = None  # type: ignore[assignment]  # numba would load it if it could, for nothing
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    try:
        from perceptron_repl.shell.cli import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    os._exit(status)  # everything is flushed; this skips unloading, and waiting for a cancelled solver


if __name__ == "__main__":
    main()
