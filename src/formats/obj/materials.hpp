#pragma once

#include <tiny_obj_loader.h>

#include "formats/images.hpp"

namespace sinew::obj {

/// `unread` gets the textures that it has no use for.
Material to_material(const tinyobj::material_t& source, ImageCache& images,
                     std::vector<std::string>& unread);

}  // namespace sinew::obj
