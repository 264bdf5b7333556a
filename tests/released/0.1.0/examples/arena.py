"""Stands still in the arena until the game is lost, through the C API.

python3 arena.py [PATH/libsinew.so]
"""

import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_uint32, c_void_p

sinew = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libsinew.so.0")
sinew.sinew_last_error.restype = c_char_p
sinew.sinew_world_load.argtypes = [c_char_p, c_uint32, POINTER(c_void_p)]
sinew.sinew_world_key.argtypes = [c_void_p, c_char_p, c_int]
sinew.sinew_world_value.argtypes = [c_void_p, c_size_t]
sinew.sinew_world_value.restype = c_double


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(sinew.sinew_last_error().decode())


def main() -> None:
    world = c_void_p()
    health = c_size_t()
    check(sinew.sinew_world_load(b"arena", 0, byref(world)))
    check(sinew.sinew_world_find_value(world, b"health", byref(health)))
    check(sinew.sinew_world_key(world, b"s", 1))
    ticks = 0
    while sinew.sinew_world_value(world, health) > 0:
        check(sinew.sinew_world_step(world))
        ticks += 1
    print(f"He fell after {ticks / 60:.1f} s.")
    sinew.sinew_world_free(world)


if __name__ == "__main__":
    main()
