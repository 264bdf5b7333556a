// Takes out of a document the bytes of all that it no longer has, or never used.

#include <set>
#include <utility>

#include "formats/gltf/output.hpp"

namespace sinew::gltf {
namespace {

using Numbers = std::set<size_t>;

struct AccessorUses {
  static constexpr const char* list = "accessors";
  template <class Visit>
  static void visit_all(Json& root, Visit visit) {
    each(root, {"meshes", "*", "primitives", "*", "attributes", "*"}, visit);
    each(root, {"meshes", "*", "primitives", "*", "indices"}, visit);
    each(root, {"meshes", "*", "primitives", "*", "targets", "*", "*"}, visit);
    each(root, {"nodes", "*", "extensions", "EXT_mesh_gpu_instancing", "attributes", "*"}, visit);
    each(root, {"skins", "*", "inverseBindMatrices"}, visit);
    each(root, {"animations", "*", "samplers", "*", "input"}, visit);
    each(root, {"animations", "*", "samplers", "*", "output"}, visit);
  }
};

struct ViewUses {
  static constexpr const char* list = "bufferViews";
  template <class Visit>
  static void visit_all(Json& root, Visit visit) {
    each(root, {"accessors", "*", "bufferView"}, visit);
    each(root, {"accessors", "*", "sparse", "*", "bufferView"}, visit);
    each(root, {"images", "*", "bufferView"}, visit);
    each(root,
         {"meshes", "*", "primitives", "*", "extensions", "KHR_draco_mesh_compression",
          "bufferView"},
         visit);
  }
};

template <class Uses>
Numbers find_used(Json& root) {
  Numbers used;
  Uses::visit_all(root, [&](const Json& use) { used.insert(use.get<size_t>()); });
  return used;
}

bool is_understood(const std::string& extension) {
  const std::set<std::string> known{"KHR_lights_punctual", "KHR_animation_pointer",
                                    "KHR_xmp_json_ld", "KHR_node_visibility"};
  return is_about_looks(extension) || extension.starts_with("VRM") ||
         extension.ends_with("_meshopt_compression") || known.contains(extension);
}

/// Collects the whole numbers in unknown extensions, any of which may be an accessor's or a view's.
void find_mentions(const Json& json, bool in_unknown, Numbers& mentions) {
  if (in_unknown && json.is_number_unsigned()) mentions.insert(json.get<size_t>());
  if (!json.is_structured()) return;
  for (auto member = json.begin(); member != json.end(); ++member) {
    if (in_unknown || !json.is_object() || member.key() != "extensions") {
      find_mentions(*member, in_unknown, mentions);
      continue;
    }
    for (const auto& extension : member->items())
      find_mentions(extension.value(), !is_understood(extension.key()), mentions);
  }
}

/// Returns the items of a list that only an unknown extension can be using.
template <class Uses>
Numbers find_foreign(Json& original, Numbers mentions) {
  const Numbers known = find_used<Uses>(original);
  const size_t count = original[Uses::list].size();
  std::erase_if(mentions, [&](size_t item) { return item >= count || known.contains(item); });
  return mentions;
}

/// Removes what nothing uses from a list. With a `blank` to put in its place, the rest keeps its
/// numbers.
template <class Uses>
void keep_used(Json& root, Numbers kept, const Json& blank) {
  kept.merge(find_used<Uses>(root));
  Json items = Json::array();
  std::map<size_t, size_t> numbers;
  for (const size_t old : kept) {
    Json& item = root[Uses::list].at(old);
    while (!blank.is_null() && items.size() < old) items.push_back(blank);
    numbers[old] = items.size();
    items.push_back(std::move(item));
  }
  while (!blank.is_null() && items.size() < root[Uses::list].size()) items.push_back(blank);
  root[Uses::list] = std::move(items);
  Uses::visit_all(root, [&](Json& use) { use = numbers[use.get<size_t>()]; });
}

/// Some bytes, and the object whose "byteOffset" says where they are.
struct Piece {
  Json* holder;
  size_t size;
  size_t offset() const { return holder->value("byteOffset", size_t{0}); }
};

/// Returns only the pieces' bytes, each as aligned as it was, and moves their offsets to match.
std::string squeeze(std::string_view bytes, std::vector<Piece> pieces) {
  std::sort(pieces.begin(), pieces.end(),
            [](const Piece& a, const Piece& b) { return a.offset() < b.offset(); });
  std::string kept;
  size_t copied_to = 0;
  for (const Piece& piece : pieces) {
    const size_t start = piece.offset();
    if (start > bytes.size() || piece.size > bytes.size() - start)
      throw std::out_of_range("a range of bytes");
    if (start > copied_to) {
      kept.append((start - copied_to) % 4, 0);
      copied_to = start;
    }
    if (const size_t moved = kept.size() - (copied_to - start); moved != start)
      (*piece.holder)["byteOffset"] = moved;
    if (start + piece.size <= copied_to) continue;
    kept += bytes.substr(copied_to, start + piece.size - copied_to);
    copied_to = start + piece.size;
  }
  return kept;
}

size_t component_size(const Json& holder) {
  constexpr int first_short = 5122;
  constexpr int first_int = 5124;
  const int type = holder.at("componentType");
  return type < first_short ? 1 : type < first_int ? 2 : 4;
}

size_t element_size(const Json& accessor) {
  const std::string type = accessor.at("type");
  const size_t side = type == "SCALAR" ? 1 : static_cast<size_t>(type.at(3) - '0');
  const size_t column = side * component_size(accessor);
  return type.starts_with("MAT") ? side * ((column + 3) / 4 * 4) : column;
}

/// Returns what the accessors read of each view.
std::map<size_t, std::vector<Piece>> find_pieces(Json& root) {
  std::map<size_t, std::vector<Piece>> pieces;
  const auto add = [&](Json& holder, size_t count, size_t size) {
    if (!holder.contains("bufferView") || count == 0) return;
    const size_t view = holder["bufferView"];
    const size_t stride = root["bufferViews"].at(view).value("byteStride", size);
    pieces[view].push_back({&holder, (count - 1) * stride + size});
  };
  each(root, {"accessors", "*"}, [&](Json& accessor) {
    add(accessor, accessor.at("count"), element_size(accessor));
    each(accessor, {"sparse"}, [&](Json& sparse) {
      add(sparse.at("indices"), sparse.at("count"), component_size(sparse["indices"]));
      add(sparse.at("values"), sparse.at("count"), element_size(accessor));
    });
  });
  return pieces;
}

/// Whether a buffer has views, but none that the document reads.
bool has_idle_buffer(Json& original) {
  Json reached = original;
  keep_used<AccessorUses>(reached, {}, {});
  keep_used<ViewUses>(reached, {}, {});
  const auto buffers_of = [](Json& root) {
    Numbers buffers;
    each_range(root, [&](const Json& range) { buffers.insert(range.at("buffer").get<size_t>()); });
    return buffers;
  };
  return buffers_of(reached) != buffers_of(original);
}

}  // namespace

void Output::cut_shared_views(const std::map<size_t, size_t>& readers_before,
                              const detail::GltfSource& source) {
  for (auto& [index, pieces] : find_pieces(root)) {
    const auto before = readers_before.find(index);
    if (before == readers_before.end() || before->second <= pieces.size()) continue;
    Json& view = root["bufferViews"][index];
    const auto unpacked = source.unpacked_views.find(index);
    const std::string kept =
        squeeze(unpacked != source.unpacked_views.end()
                    ? std::string_view(unpacked->second)
                    : std::string_view(buffer_).substr(view.value("byteOffset", size_t{0}),
                                                       view.at("byteLength").get<size_t>()),
                std::move(pieces));
    view.update({{"buffer", 0}, {"byteOffset", append(kept)}, {"byteLength", kept.size()}});
    view.erase("extensions");
  }
}

void Output::remove_unused_data(const detail::GltfSource& source, bool left_out) {
  Json original = Json::parse(source.json);
  if (left_out || (original["buffers"].size() > 1 && has_idle_buffer(original))) {
    std::map<size_t, size_t> readers_before;
    for (const auto& [view, pieces] : find_pieces(original)) readers_before[view] = pieces.size();
    Numbers mentions;
    find_mentions(root, false, mentions);
    const bool renumber = mentions.empty();
    const Json no_numbers{{"componentType", 5126}, {"count", 1}, {"type", "SCALAR"}};
    keep_used<AccessorUses>(root, find_foreign<AccessorUses>(original, mentions),
                            renumber ? Json() : no_numbers);
    cut_shared_views(readers_before, source);
    const Json no_bytes{
        {"buffer", 0}, {"byteOffset", append(std::string(4, 0))}, {"byteLength", 4}};
    keep_used<ViewUses>(root, find_foreign<ViewUses>(original, mentions),
                        renumber ? Json() : no_bytes);
  }
  std::vector<Piece> pieces;
  each_range(root, [&](Json& range) {
    if (range.at("buffer") == 0) pieces.push_back({&range, range.at("byteLength")});
  });
  append(squeeze(std::exchange(buffer_, {}), std::move(pieces)));
}

}  // namespace sinew::gltf
