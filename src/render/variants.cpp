#include "render/variants.hpp"

#include <fmt/core.h>

#include "render/shaders.hpp"

namespace sinew::gl {

int Variant::key() const {
  int key = (influences * 16 + lights) * 16 + shadow_light + 1;
  for (const bool flag : {morphed, dual, depth_only, cut_out, textured, unlit})
    key = 2 * key + (flag ? 1 : 0);
  return key;
}

const Program& Variants::get(const Variant& variant, const std::shared_ptr<const Shader>& hook) {
  Programs& programs = hook ? hooked_.get(hook) : plain_;
  if (const auto found = programs.find(variant.key()); found != programs.end())
    return found->second;
  const std::string defines = fmt::format(
      "#define INFLUENCES {}\n#define MORPHED {}\n#define CUT_OUT {}\n#define TEXTURED {}\n"
      "#define UNLIT {}\n#define LIGHTS {}\n#define SHADOW_LIGHT {}\n#define DUAL {}\n",
      variant.influences, variant.morphed, variant.cut_out, variant.textured, variant.unlit,
      variant.lights, variant.shadow_light, variant.dual);
  const std::string_view fragment =
      variant.depth_only ? shaders::shadow_fragment : shaders::model_fragment;
  return programs.try_emplace(variant.key(), shaders::model_vertex, fragment, defines, hook.get())
      .first->second;
}

}  // namespace sinew::gl
