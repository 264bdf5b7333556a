// Debian ships stb compiled, but a build for another machine must compile it.

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
// The formats that docs/formats.md names.
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP

#include <stb_image.h>
#include <stb_image_write.h>
