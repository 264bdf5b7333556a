#include "cooked/sections.hpp"

#include <algorithm>

#include "cooked/io.hpp"

namespace sinew::cooked {
namespace {

/// The layout of each section. What it writes, it also assigns back, unchanged.
template <class Io>
class Layout {
 public:
  Layout(Io& io, Images& images, Character& character, Model& model)
      : io_(io), images_(images), character_(character), model_(model) {}

  static constexpr std::array<std::string_view, 4> names{"body", "materials", "meshes", "avatar"};

  void transfer(std::string_view name) {
    if (name == "body") body();
    if (name == "materials") io_.each(model_.materials, [&](Material& m) { material(m); });
    if (name == "meshes")
      io_.each(model_.meshes, [&](Mesh& m) { io_(m.hidden, m.more_uvs, m.uv_names, m.tangents); });
    if (name == "avatar") avatar(character_.avatar);
  }

 private:
  void body() {
    std::vector<std::pair<std::string, size_t>> roles;
    for (size_t r = 0; r < role_count; ++r) {
      if (const std::optional<size_t> joint = character_.humanoid.joint(static_cast<Role>(r)))
        roles.emplace_back(role_name(static_cast<Role>(r)), *joint);
    }
    io_(character_.forward);
    io_.each(roles, [&](auto& role) {
      io_(role.first);
      io_.count(role.second);
    });
    for (const auto& [name, joint] : roles) {
      if (const std::optional<Role> role = find_role(name)) character_.humanoid.set(*role, joint);
    }
  }

  void texture(Texture& t) {
    uint32_t image = number_of(t.image, images_);
    io_(image, t.wrap_u, t.wrap_v, t.smooth, t.smooth_minified, t.mipmaps, t.uv_set, t.transform,
        t.channel);
    t.image = images_.at(image);
  }

  void material(Material& m) {
    io_(m.shading, m.double_sided, m.blend_order, m.metallic, m.roughness, m.reflectance,
        m.grazing_reflectance, m.normal_scale, m.occlusion_strength);
    if (Toon& t = m.toon; m.shading == Shading::toon) {
      io_(t.shade, t.shift, t.shift_map_scale, t.sharpness, t.ambient_evenness, t.matcap, t.rim,
          t.rim_power, t.rim_lift, t.rim_lit, t.outline_width, t.outline_on_screen, t.outline_color,
          t.outline_lit);
    }
    texture(m.texture);
    std::vector<uint32_t> kinds;
    for (uint32_t kind = 0; kind < map_kind_count; ++kind) {
      if (m.maps[kind].image) kinds.push_back(kind);
    }
    io_.each(kinds, [&](uint32_t& kind) {
      io_(kind);
      Texture of_later_kind;
      texture(kind < map_kind_count ? m.maps[kind] : of_later_kind);
    });
  }

  void avatar(Avatar& a) {
    io_.each(a.colliders, [&](BoneCollider& c) {
      io_.count(c.joint);
      io_(c.from, c.to, c.radius);
    });
    io_.each(a.springs, [&](SpringJoint& s) {
      size_t centre = s.centre ? *s.centre + 1 : 0;
      io_.count(s.joint);
      io_.count(centre);
      io_(s.tip, s.stiffness, s.drag, s.gravity, s.radius, s.colliders);
      if (centre > 0) s.centre = centre - 1;
    });
    io_.each(a.expressions,
             [&](Expression& e) { io_(e.name, e.binds, e.binary, e.blink, e.look, e.mouth); });
    io_(a.eyes.by_expressions, a.eyes.offset, a.eyes.inward, a.eyes.outward, a.eyes.down,
        a.eyes.up);
  }

  Io& io_;
  Images& images_;
  Character& character_;
  Model& model_;
};

}  // namespace

uint32_t number_of(const std::shared_ptr<const Image>& image, Images& images) {
  const auto number =
      static_cast<uint32_t>(std::find(images.begin(), images.end(), image) - images.begin());
  if (number == images.size()) images.push_back(image);
  return number;
}

std::vector<Section> write_sections(Images& images, Character& character, Model& model) {
  std::vector<Section> sections;
  for (const std::string_view name : Layout<Writer>::names) {
    Writer writer;
    Layout(writer, images, character, model).transfer(name);
    sections.push_back({std::string(name), std::move(writer.bytes)});
  }
  return sections;
}

void read_sections(std::span<const Section> sections, Images& images, Character& character,
                   Model& model) {
  for (const Section& section : sections) {
    Reader reader(section.bytes);
    Layout(reader, images, character, model).transfer(section.name);
  }
}

}  // namespace sinew::cooked
