#pragma once

#include <tiny_obj_loader.h>

#include "formats/images.hpp"

namespace sinew::obj {

/// tinyobjloader leaves blanks around names.
inline std::string trimmed(std::string name) {
  name.erase(name.find_last_not_of(" \t\r") + 1);
  return name.erase(0, name.find_first_not_of(" \t"));
}

/// `unread` gets the textures that it has no use for.
Material to_material(const tinyobj::material_t& source, ImageCache& images,
                     std::vector<std::string>& unread);

}  // namespace sinew::obj
