// The header, and the lists that every version has.

#include "cooked/cooked.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "cooked/analysis.hpp"
#include "cooked/image_codec.hpp"
#include "cooked/io.hpp"
#include "cooked/keys.hpp"
#include "cooked/sections.hpp"
#include "cooked/takes.hpp"
#include "math/float_mode.hpp"
#include "runtime/check_character.hpp"
#include "runtime/limits.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
#include "sinew/cooked/cooked.hpp"

namespace sinew {
namespace cooked {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The line ends show a transfer that took it for text.
constexpr std::string_view magic = "\x89SINEW\r\n";
constexpr uint32_t version = 2;

struct Header {
  std::array<char, 8> magic;
  uint32_t version;
  uint32_t reserved;
  uint64_t length;
  uint64_t checksum;
};
static_assert(sizeof(Header) == 32);

}  // namespace

/// A character, with its shared parts laid out as lists.
struct Flat {
  struct Paint {
    Material material;
    /// One more than the index of its image; 0 for none.
    uint32_t image = 0;
  };
  Character character;
  std::vector<Joint> joints;
  std::vector<Morph> morphs;
  std::vector<Image> images;
  std::vector<Paint> paints;
  Model model;
  std::vector<PackedClip> clips;
};

template <class Io>
void fields(Io& io, Section& s) {
  io(s.name, s.bytes);
}
template <class Io>
void fields(Io& io, Flat& f) {
  Character& c = f.character;
  io(c.size, c.file_unit, f.joints, f.morphs, f.images, f.paints, f.model.skin, f.model.meshes,
     c.clip_info, f.clips);
}
template <class Io>
void fields(Io& io, Joint& j) {
  Quat& q = j.rest.rotation;
  io(j.name, j.parent, j.rest.translation, q.x, q.y, q.z, q.w, j.rest.scale, j.bone);
}
template <class Io>
void fields(Io& io, Morph& m) {
  io(m.name, m.rest_weight);
}
template <class Io>
void fields(Io& io, Image& i) {
  io(i.width, i.height, i.pixels, i.file);
}
template <class Io>
void fields(Io& io, Flat::Paint& p) {
  Material& m = p.material;
  io(m.name, m.color, p.image, m.texture.wrap_u, m.texture.wrap_v, m.texture.smooth, m.specular,
     m.shininess, m.emissive, m.alpha, m.alpha_cutoff, m.unlit);
}
template <class Io>
void fields(Io& io, MorphTarget& t) {
  io(t.morph, t.vertices, t.positions, t.normals);
}
template <class Io>
void fields(Io& io, Mesh& m) {
  io(m.name, m.positions, m.normals, m.uvs, m.colors);
  io.count(m.file_vertex_count);
  io(m.first_group, m.groups, m.skinning, m.indices, m.parts, m.targets);
}
template <class Io>
void fields(Io& io, ClipInfo& i) {
  io(i.name, i.take, i.error, i.travel, i.loops, i.frame_rate);
}
template <class Io>
void fields(Io& io, PackedClip& m) {
  detail::ClipParts& c = m.parts;
  io(c.middle, c.step, c.turning_before, c.moving_channels, c.held, m.key_count, m.series);
}

namespace {

void check_limits(const Model& model) {
  glm::dvec2 size{0};
  for (const Mesh& mesh : model.meshes)
    size += glm::dvec2(mesh.file_vertex_count, mesh.indices.size());
  check_mesh_limits(size.x, size.y / 3);
}

/// The section that lists the indices of the compact clips.
constexpr std::string_view compact_section = "compact";

Section write_layouts(std::span<const Clip> clips) {
  std::vector<uint32_t> compact;
  for (uint32_t c = 0; c < clips.size(); ++c) {
    if (clips[c].layout() == ClipLayout::compact) compact.push_back(c);
  }
  Writer writer;
  writer(compact);
  return {std::string(compact_section), std::move(writer.bytes)};
}

void read_layouts(std::span<const Section> sections, std::vector<PackedClip>& clips) {
  for (const Section& section : sections) {
    std::vector<uint32_t> compact;
    if (section.name == compact_section) Reader(section.bytes)(compact);
    for (const uint32_t c : compact) {
      require(c < clips.size(), "it says that a clip is compact which it does not have");
      clips[c].parts.layout = ClipLayout::compact;
    }
  }
}

Character assemble(Flat flat, std::span<const Section> sections) try {
  Character character = std::move(flat.character);
  character.skeleton = Skeleton(std::move(flat.joints), std::move(flat.morphs));
  Images images(1);
  for (Image& image : flat.images)
    images.push_back(std::make_shared<Image>(image.pixels.empty() ? decode_image(image.file)
                                                                  : std::move(image)));
  for (auto& [material, image] : flat.paints) {
    material.texture.image = images.at(image);
    flat.model.materials.push_back(std::move(material));
  }
  read_sections(sections, images, character, flat.model);
  character.model = std::make_shared<Model>(std::move(flat.model));
  read_layouts(sections, flat.clips);
  for (PackedClip& motion : flat.clips)
    character.clips.push_back(unpack(character.skeleton, std::move(motion)));
  read_ranges(sections, character);
  check_limits(*character.model);
  try {
    detail::check_all(character);
  } catch (const Error& error) {
    throw std::invalid_argument(error.what());
  }
  for (const Section& section : sections) {
    if (section.name == analysis_section) read_analysis(section.bytes, character);
  }
  read_tracks(sections, character);
  return character;
} catch (const std::logic_error& error) {
  throw Error(std::string("is damaged: ") + error.what());
}

}  // namespace

/// The format fixes this function: stored files must go on verifying.
uint64_t checksum(std::string_view bytes) {
  const auto mix = [](uint64_t sum, uint64_t word) {
    return std::rotl((sum ^ word) * 0x9e3779b97f4a7c15, 29);
  };
  std::array<uint64_t, 4> lanes{1, 2, 3, 4};
  std::array<uint64_t, 4> words{};
  const auto add = [&] {
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = mix(lanes[i], words[i]);
  };
  for (; bytes.size() >= sizeof words; bytes.remove_prefix(sizeof words), add())
    std::memcpy(words.data(), bytes.data(), sizeof words);
  words = {};
  std::memcpy(words.data(), bytes.data(), bytes.size());
  add();
  return mix(mix(mix(lanes[0], lanes[1]), lanes[2]), lanes[3]);
}

bool is_cooked(std::string_view bytes) { return bytes.starts_with(magic.substr(0, 6)); }

File read(std::string_view bytes) {
  Header header{};
  std::memcpy(&header, bytes.data(), std::min(bytes.size(), sizeof header));
  if (bytes.size() >= sizeof header && !bytes.starts_with(magic))
    throw Error("is damaged: it was copied as text");
  if (header.version > version)
    throw Error("is a cooked file of version " + std::to_string(header.version) + ", later than " +
                std::to_string(version) + ": it needs a newer Sinew");
  if (bytes.size() < sizeof header || bytes.size() - sizeof header < header.length)
    throw Error("the file is cut short: it ends at byte " + std::to_string(bytes.size()));
  const std::string_view body = bytes.substr(sizeof header, header.length);
  if (header.version == 0 || header.reserved != 0 || checksum(body) != header.checksum)
    throw Error("is damaged: its checksum is wrong");
  Flat flat;
  Reader reader(body);
  reader(flat);
  std::vector<Section> sections;
  if (header.version > 1) reader(sections);
  flat.character.format = "Sinew, cooked, version " + std::to_string(header.version);
  return {assemble(std::move(flat), sections), header.version > 1};
}

}  // namespace cooked

Result<Character> read_cooked(std::string_view bytes, std::string name) try {
  const detail::StandardFloats floats;
  if (!cooked::is_cooked(bytes))
    throw Error("is not a cooked file: make one with \"sinew convert\"");
  cooked::File file = cooked::read(bytes);
  if (!file.has_body)
    file.character.warnings.push_back(
        one_line(name + ": is of version 1, which has no roles and does not say which way it "
                        "faces: cook it again"));
  for (ClipInfo& info : file.character.clip_info) info.file = name;
  file.character.name = std::move(name);
  return std::move(file.character);
} catch (const Error& error) {
  return Error(one_line(name + ": " + error.what()));
}

size_t cooked_size(const Character& character, ClipId clip) {
  cooked::PackedClip motion =
      cooked::pack(character.clips.at(clip), character.clip_info.at(clip).frame_rate);
  cooked::Writer writer;
  writer(motion);
  return writer.bytes.size();
}

std::string to_cooked(const Character& character, bool packed_images) {
  try {
    detail::check_all(character);
    cooked::check_limits(*character.model);
  } catch (const std::exception& error) {
    throw Error(character.name + ": cannot be cooked: " + error.what());
  }
  const Skeleton& skeleton = character.skeleton;
  cooked::Flat flat{character,
                    {skeleton.joints().begin(), skeleton.joints().end()},
                    {skeleton.morphs().begin(), skeleton.morphs().end()},
                    {},
                    {},
                    *character.model};
  cooked::Images images(1);
  for (const Material& material : character.model->materials)
    flat.paints.push_back({material, cooked::number_of(material.texture.image, images)});
  for (const Material& material : character.model->materials) {
    for (const Texture& map : material.maps) cooked::number_of(map.image, images);
  }
  for (size_t i = 1; i < images.size(); ++i) flat.images.push_back(*images[i]);
  for (Image& image : flat.images) {
    if (packed_images && image.file.empty()) image.file = encode_png(image);
    if (!image.file.empty()) image.pixels.clear();
  }
  for (size_t c = 0; c < character.clips.size(); ++c)
    flat.clips.push_back(cooked::pack(character.clips[c], character.clip_info.at(c).frame_rate));

  cooked::Writer body;
  std::vector<cooked::Section> sections =
      cooked::write_sections(images, flat.character, flat.model);
  sections.push_back({std::string(cooked::analysis_section), cooked::write_analysis(character)});
  sections.push_back(cooked::write_layouts(character.clips));
  cooked::write_takes(character, sections);
  body(flat, sections);
  cooked::Header header{{}, cooked::version, 0, body.bytes.size(), cooked::checksum(body.bytes)};
  cooked::magic.copy(header.magic.data(), header.magic.size());
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + body.bytes;
}

}  // namespace sinew
