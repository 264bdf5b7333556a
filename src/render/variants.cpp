#include "render/variants.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "render/shaders.hpp"

namespace sinew::gl {

namespace {

/// Gives each texture that is read a slot, in order.
std::string define_maps(const Variant& variant) {
  std::string defines;
  std::vector<int> sets;
  for (size_t t = 0; t < max_textures; ++t) {
    if (variant.textures[t] == 0) continue;
    std::string name(t == 0 ? "color" : map_name(static_cast<MapKind>(t - 1)));
    for (char& c : name) c = c == '_' ? c : static_cast<char>(c - 'a' + 'A');
    defines += fmt::format("#define {}_MAP {}\n", name, sets.size());
    sets.push_back(variant.textures[t] - 1);
  }
  return fmt::format("{}#define MAPS {}\n#define MAP_UV_SETS {}\n#define UV_SETS {}\n", defines,
                     sets.size(), fmt::join(sets, ", "),
                     sets.empty() ? 1 : 1 + *std::max_element(sets.begin(), sets.end()));
}

std::string fragment_source(const Variant& variant) {
  if (variant.depth_only) return fmt::format("{}{}", shaders::coverage, shaders::shadow_fragment);
  constexpr std::array shadings{shaders::blinn_phong, shaders::metallic_roughness, shaders::toon};
  return fmt::format("{}{}{}{}", shaders::coverage, shaders::lights,
                     shadings.at(static_cast<size_t>(variant.shading)), shaders::model_fragment);
}

}  // namespace

const Program& Variants::get(const Variant& variant, const std::shared_ptr<const Shader>& hook) {
  Programs& programs = hook ? hooked_.get(hook) : plain_;
  if (const auto found = programs.find(variant); found != programs.end()) return found->second;
  const std::string start = fmt::format(
      "#define INFLUENCES {}\n#define MORPHED {}\n#define DUAL {}\n#define TANGENTS {}\n"
      "#define CUT_OUT {}\n#define ONLY_SIDE {}\n#define OUTLINE {}\n#define UNLIT {}\n"
      "#define TOON {}\n#define PLACED {}\n#define LIGHTS {}\n#define SHADOW_LIGHT {}\n{}{}",
      variant.influences, variant.morphed, variant.dual, variant.tangents, variant.cut_out,
      variant.only_side, variant.outline, variant.unlit, variant.shading == Shading::toon,
      variant.placed, variant.lights, variant.shadow_light, define_maps(variant), shaders::maps);
  return programs
      .try_emplace(variant, shaders::model_vertex, fragment_source(variant), start, hook.get())
      .first->second;
}

}  // namespace sinew::gl
