"""Remember a Ctrl-C, since a library's bare `except` can swallow it while the library loads."""

import signal
import threading

_heard = threading.Event()


def remember_interrupts() -> None:
    def hear(*unused: object) -> None:
        _heard.set()
        raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, hear)


def stop_if_interrupted() -> None:
    if _heard.is_set() and threading.current_thread() is threading.main_thread():
        raise KeyboardInterrupt
