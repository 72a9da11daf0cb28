"""Jobs that behave in each way that an engine has to cope with."""

import os
import time


def process_id(workspace, emit):
    emit("hello")
    return os.getpid()


def count_forever(workspace, emit):
    while True:
        emit("tick")
        time.sleep(0.01)


def hang(workspace, emit):
    emit("hanging")
    time.sleep(600)


def crash(workspace, emit):
    os._exit(9)


def stumble(workspace, emit):
    return 1 / 0
