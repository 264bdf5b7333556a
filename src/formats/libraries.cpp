// The header-only libraries that Debian ships compiled, which a build for another machine must
// compile itself.

#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_STB_IMAGE
#define TINYGLTF_NO_INCLUDE_STB_IMAGE_WRITE
#ifdef SINEW_HEADERS_ONLY
#define TINYOBJLOADER_IMPLEMENTATION
#endif

#include <stb_image.h>
#include <stb_image_write.h>
#include <tiny_gltf.h>
#include <tiny_obj_loader.h>
