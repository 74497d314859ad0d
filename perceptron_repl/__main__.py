"""The `perceptron-repl` program."""

import gc
import os
import sys


def main() -> None:
    # Starting and leaving are most of a short session, so both are cut to the bone.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more take longer to start than they save
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    # Once a block this large is freed, glibc reuses smaller ones instead of handing each back to the system.
    # That takes a third off reading a large file.
    bytes(8_000_000)
    sys.excepthook = lambda *error: None  # Ctrl-C ends it quietly even before `signals` is loaded
    from perceptron_repl.shell import signals

    try:
        signals.install()
        from perceptron_repl.shell.cli import run

        status = run(sys.argv[1:])
    except signals.Ended as ending:
        status = ending.args[0]
    os._exit(status)  # everything is flushed; this skips unloading, and waiting for a cancelled solver


if __name__ == "__main__":
    main()
