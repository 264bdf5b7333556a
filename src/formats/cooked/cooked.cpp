// One description of the layout, `fields`, serves both writing and reading.

#include "formats/cooked/cooked.hpp"

#include <bit>
#include <cstring>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "asset/find_body.hpp"
#include "formats/cooked/keys.hpp"
#include "formats/images.hpp"
#include "sinew/formats/save.hpp"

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

/// What follows those lists, from version 2 on. A reader skips a section whose name it does not
/// know.
struct Section {
  std::string name;
  std::string bytes;
};

/// The section "body": the way that the character faces, and the roles of its joints.
struct BodySection {
  static constexpr std::string_view name = "body";
  struct Entry {
    std::string role;
    uint32_t joint = 0;
  };
  Vec3 forward{0};
  std::vector<Entry> entries;
};

template <class Io>
void fields(Io& io, Section& s) {
  io(s.name, s.bytes);
}
template <class Io>
void fields(Io& io, BodySection::Entry& e) {
  io(e.role, e.joint);
}
template <class Io>
void fields(Io& io, BodySection& b) {
  io(b.forward, b.entries);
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

template <class T>
concept List = requires(T list) {
  list.resize(0);
};
/// Numbers and records of numbers, which are stored as they lie in memory.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>;

class Writer {
 public:
  template <class... Ts>
  void operator()(Ts&... values) {
    (put(values), ...);
  }
  void count(size_t number) {
    if (number > UINT32_MAX) throw Error("a list is too long for a cooked file");
    auto narrow = static_cast<uint32_t>(number);
    put(narrow);
  }
  std::string bytes;

 private:
  template <class T>
  void put(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      bytes += value ? '\1' : '\0';
    } else if constexpr (Plain<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (List<T>) {
      count(value.size());
      for (auto& item : value) put(item);
    } else {
      fields(*this, value);
    }
  }
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}
  template <class... Ts>
  void operator()(Ts&... values) {
    (get(values), ...);
  }
  void count(size_t& number) {
    uint32_t narrow = 0;
    get(narrow);
    number = narrow;
  }

 private:
  const char* take(uint64_t size) {
    if (size > rest_.size()) throw Error("is damaged: a list runs past its end");
    return std::exchange(rest_, rest_.substr(size)).data();
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = *take(1) != 0;
    } else if constexpr (Plain<T>) {
      std::memcpy(&value, take(sizeof value), sizeof value);
    } else if constexpr (List<T>) {
      using Item = typename T::value_type;
      size_t size = 0;
      count(size);
      if constexpr (Plain<Item>) {
        const char* const items = take(uint64_t{size} * sizeof(Item));
        value.resize(size);
        if (size > 0) std::memcpy(value.data(), items, size * sizeof(Item));
      } else {
        for (; size > 0; --size) get(value.emplace_back());
      }
    } else {
      fields(*this, value);
    }
  }

  std::string_view rest_;
};

Section write_body(const Character& character) {
  BodySection body{character.forward};
  for (size_t r = 0; r < role_count; ++r) {
    if (const std::optional<size_t> joint = character.humanoid.joint(static_cast<Role>(r)))
      body.entries.push_back(
          {std::string(role_name(static_cast<Role>(r))), static_cast<uint32_t>(*joint)});
  }
  Writer writer;
  writer(body);
  return {std::string(BodySection::name), writer.bytes};
}

void read_body(std::string_view bytes, Character& character) {
  BodySection body;
  Reader reader(bytes);
  reader(body);
  character.forward = body.forward;
  for (const auto& [name, joint] : body.entries) {
    if (const std::optional<Role> role = find_role(name)) character.humanoid.set(*role, joint);
  }
}

Character assemble(Flat flat) try {
  Character character = std::move(flat.character);
  character.skeleton = Skeleton(std::move(flat.joints), std::move(flat.morphs));
  std::vector<std::shared_ptr<const Image>> images(1);
  for (Image& image : flat.images)
    images.push_back(std::make_shared<Image>(image.pixels.empty() ? decode_image(image.file)
                                                                  : std::move(image)));
  for (auto& [material, image] : flat.paints) {
    material.texture.image = images.at(image);
    flat.model.materials.push_back(std::move(material));
  }
  character.model = std::make_shared<Model>(std::move(flat.model));
  for (PackedClip& motion : flat.clips)
    character.clips.push_back(unpack(character.skeleton, std::move(motion)));
  check(character);
  return character;
} catch (const std::logic_error& error) {
  throw Error(std::string("is damaged: ") + error.what());
}

}  // namespace

/// In four lanes, so that it runs at the speed of memory.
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

Character read(std::string_view bytes) {
  Header header{};
  std::memcpy(&header, bytes.data(), std::min(bytes.size(), sizeof header));
  if (bytes.size() >= sizeof header && !bytes.starts_with(magic))
    throw Error("is damaged: it was copied as text");
  if (header.version > version)
    throw Error(fmt::format("is a cooked file of version {}, later than {}: it needs a newer Sinew",
                            header.version, version));
  if (bytes.size() < sizeof header || bytes.size() - sizeof header < header.length)
    throw Error(fmt::format("the file is cut short: it ends at byte {}", bytes.size()));
  const std::string_view body = bytes.substr(sizeof header, header.length);
  if (header.version == 0 || header.reserved != 0 || checksum(body) != header.checksum)
    throw Error("is damaged: its checksum is wrong");
  Flat flat;
  Reader reader(body);
  reader(flat);
  std::vector<Section> sections;
  if (header.version > 1) reader(sections);
  for (const Section& section : sections) {
    if (section.name == BodySection::name) read_body(section.bytes, flat.character);
  }
  flat.character.format = fmt::format("Sinew, cooked, version {}", header.version);
  Character character = assemble(std::move(flat));
  if (header.version == 1) find_body(character, {});
  return character;
}

}  // namespace cooked

size_t cooked_size(const Character& character, ClipId clip) {
  cooked::PackedClip motion =
      cooked::pack(character.clips.at(clip), character.clip_info.at(clip).frame_rate);
  cooked::Writer writer;
  writer(motion);
  return writer.bytes.size();
}

std::string to_cooked(const Character& character, bool packed_images) {
  try {
    cooked::check(character);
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
  std::map<const Image*, uint32_t> numbers{{nullptr, 0}};
  for (const Material& material : character.model->materials) {
    const Image* const image = material.texture.image.get();
    if (image != nullptr && numbers.emplace(image, numbers.size()).second)
      flat.images.push_back(*image);
    flat.paints.push_back({material, numbers[image]});
  }
  for (Image& image : flat.images) {
    if (packed_images && image.file.empty()) image.file = encode_png(image);
    if (!image.file.empty()) image.pixels.clear();
  }
  for (size_t c = 0; c < character.clips.size(); ++c)
    flat.clips.push_back(cooked::pack(character.clips[c], character.clip_info.at(c).frame_rate));

  cooked::Writer body;
  std::vector sections{cooked::write_body(character)};
  body(flat, sections);
  cooked::Header header{{}, cooked::version, 0, body.bytes.size(), cooked::checksum(body.bytes)};
  cooked::magic.copy(header.magic.data(), header.magic.size());
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + body.bytes;
}

}  // namespace sinew
