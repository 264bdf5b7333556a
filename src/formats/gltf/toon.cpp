// MToon, the toon material of VRM 1.0, and its forerunner in VRM 0.x.

#include "formats/gltf/textures.hpp"

namespace sinew::gltf {
namespace {

/// Unity's render queue for what blends, which VRM 0.x counts from.
constexpr int transparent_queue = 3000;

void read_modern(const Member& mtoon, TextureReader& textures, Material& material) {
  const std::string outline = mtoon["outlineWidthMode"].text();
  const bool on_screen = outline == "screenCoordinates";
  material.toon = {.shade = mtoon["shadeColorFactor"].color(Vec3{0}),
                   .shift = mtoon["shadingShiftFactor"].number(0),
                   .shift_map_scale = mtoon["shadingShiftTexture"]["scale"].number(1),
                   .sharpness = mtoon["shadingToonyFactor"].fraction(0.9F),
                   .ambient_evenness = mtoon["giEqualizationFactor"].fraction(0.9F),
                   .matcap = mtoon["matcapFactor"].color(Vec3{1}),
                   .rim = mtoon["parametricRimColorFactor"].color(Vec3{0}),
                   .rim_power = mtoon["parametricRimFresnelPowerFactor"].number(5, 0),
                   .rim_lift = mtoon["parametricRimLiftFactor"].number(0),
                   .rim_lit = mtoon["rimLightingMixFactor"].fraction(1),
                   .outline_width = on_screen || outline == "worldCoordinates"
                                        ? mtoon["outlineWidthFactor"].number(0, 0)
                                        : 0,
                   .outline_on_screen = on_screen,
                   .outline_color = mtoon["outlineColorFactor"].color(Vec3{0}),
                   .outline_lit = mtoon["outlineLightingMixFactor"].fraction(1)};
  // Those that write depth come before all that do not.
  material.blend_order = static_cast<int>(mtoon["renderQueueOffsetNumber"].number(0, -9, 9)) -
                         (mtoon["transparentWithZWrite"].flag() ? 19 : 0);
  for (const auto& [kind, key] : {std::pair(MapKind::toon_shade, "shadeMultiplyTexture"),
                                  {MapKind::toon_shift, "shadingShiftTexture"},
                                  {MapKind::toon_matcap, "matcapTexture"},
                                  {MapKind::toon_rim, "rimMultiplyTexture"},
                                  {MapKind::toon_outline_width, "outlineWidthMultiplyTexture"}})
    material.map(kind) = textures.read(mtoon[key]);
  material.map(MapKind::toon_outline_width).channel = 1;
}

/// These are the settings of a Unity shader, with colours in sRGB.
void read_legacy(const Member& legacy, TextureReader& textures, Material& material) {
  const Member numbers = legacy["floatProperties"];
  const Member vectors = legacy["vectorProperties"];
  const auto color = [&](const char* key, Vec3 fallback) {
    return from_srgb(vectors[key].color(fallback));
  };
  // It gives the cosines at which the light starts and is whole.
  const float start = numbers["_ShadeShift"].number(0, -1, 1);
  const float whole = glm::mix(1.0F, start, numbers["_ShadeToony"].fraction(0.9F));
  const int outline = numbers["_OutlineWidthMode"].index();
  material.toon = {.shade = color("_ShadeColor", {0.97F, 0.81F, 0.86F}),
                   .shift = -(start + whole) / 2,
                   .sharpness = 1 - (whole - start) / 2,
                   .ambient_evenness = 1 - numbers["_IndirectLightIntensity"].fraction(0.1F),
                   .rim = color("_RimColor", Vec3{0}),
                   .rim_power = numbers["_RimFresnelPower"].number(1, 0),
                   .rim_lift = numbers["_RimLift"].number(0),
                   .rim_lit = numbers["_RimLightingMix"].fraction(0),
                   .outline_width = outline > 0 ? numbers["_OutlineWidth"].number(0, 0) / 100 : 0,
                   .outline_on_screen = outline == 2,
                   .outline_color = color("_OutlineColor", Vec3{0}),
                   .outline_lit = numbers["_OutlineColorMode"].index() == 1
                                      ? numbers["_OutlineLightingMix"].fraction(1)
                                      : 0};
  material.color = {color("_Color", Vec3{1}), vectors["_Color"].color(Vec4{1}).a};
  material.emissive = color("_EmissionColor", Vec3{0});
  material.normal_scale = numbers["_BumpScale"].number(1);
  material.double_sided = numbers["_CullMode"].index() == 0;
  material.alpha = legacy["keywordMap"]["_ALPHABLEND_ON"].flag()  ? AlphaMode::blend
                   : legacy["keywordMap"]["_ALPHATEST_ON"].flag() ? AlphaMode::mask
                                                                  : AlphaMode::opaque;
  material.alpha_cutoff = numbers["_Cutoff"].fraction(0.5F);
  if (const int queue = legacy["renderQueue"].index(); queue > 0)
    material.blend_order = queue - transparent_queue;

  // All maps share one offset and scale, with V up.
  const Vec4 place = vectors["_MainTex"].vector(Vec4{0, 0, 1, 1});
  const auto texture = [&](const char* key) {
    Texture read = textures.read(legacy["textureProperties"][key].index());
    read.transform = {.scale = {place.z, place.w}, .offset = {place.x, 1 - place.w - place.y}};
    return read;
  };
  material.texture = texture("_MainTex");
  for (const auto& [kind, key] : {std::pair(MapKind::normal, "_BumpMap"),
                                  {MapKind::emissive, "_EmissionMap"},
                                  {MapKind::toon_shade, "_ShadeTexture"},
                                  {MapKind::toon_matcap, "_SphereAdd"},
                                  {MapKind::toon_rim, "_RimTexture"},
                                  {MapKind::toon_outline_width, "_OutlineWidthTexture"}})
    material.map(kind) = texture(key);
  if (legacy["textureProperties"]["_EmissionMap"] && !material.map(MapKind::emissive).image)
    material.emissive = Vec3{0};
}

}  // namespace

void read_toon(const tinygltf::Material& source, const Member& legacy, TextureReader& textures,
               Material& material, std::vector<std::string>& unplayed) {
  const Member mtoon(source.extensions, "VRMC_materials_mtoon");
  const std::string shader = legacy["shader"].text();
  if (shader.starts_with("VRM/Unlit")) material.unlit = true;
  if (!mtoon && shader != "VRM/MToon") return;
  mtoon ? read_modern(mtoon, textures, material) : read_legacy(legacy, textures, material);
  material.shading = Shading::toon;
  // A toon material says that it is unlit only for viewers that know no better.
  material.unlit = false;
  const Member numbers = legacy["floatProperties"];
  for (const Member& speed :
       {mtoon["uvAnimationScrollXSpeedFactor"], mtoon["uvAnimationScrollYSpeedFactor"],
        mtoon["uvAnimationRotationSpeedFactor"], numbers["_UvAnimScrollX"],
        numbers["_UvAnimScrollY"], numbers["_UvAnimRotation"]}) {
    if (speed.number(0) != 0) unplayed.emplace_back("the scrolling of toon textures");
  }
}

}  // namespace sinew::gltf
