"""Presses X keys, and prints when each went down, in whole milliseconds since 1970.

Usage: python3 scripts/bench/press_keys.py MILLISECONDS_BETWEEN KEY...
"""

import ctypes
import sys
import time


def main() -> None:
    pause, *keys = sys.argv[1:]
    x11, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    x11.XKeysymToKeycode.restype = ctypes.c_ubyte
    display = ctypes.c_void_p(x11.XOpenDisplay(None))
    if not display:
        raise SystemExit("there is no X display")
    for key in keys:
        code = x11.XKeysymToKeycode(display, x11.XStringToKeysym(key.encode()))
        print(int(time.time() * 1000))
        for is_down in [1, 0]:
            xtest.XTestFakeKeyEvent(display, code, is_down, 0)
        x11.XFlush(display)
        time.sleep(int(pause) / 1000)


if __name__ == "__main__":
    main()
