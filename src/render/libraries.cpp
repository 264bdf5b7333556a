// Debian ships stb compiled, but a build for another machine must compile it.

#define STB_TRUETYPE_IMPLEMENTATION

#include <stb_truetype.h>
