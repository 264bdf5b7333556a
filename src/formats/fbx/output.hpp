#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "formats/writers.hpp"

namespace sinew::fbx {

inline constexpr float centimetres = 100;
inline constexpr double ticks_per_second = 46186158000;

/// Blender joins a bone to its parent if it lies exactly on the parent's Y axis, and then ignores
/// its translation. Hips that rest right above a root bone are therefore set aside by so many
/// metres.
inline constexpr float hips_aside = 1e-6F;

/// Returns the root bone that the hips rest right above, if there is one.
std::optional<size_t> root_under_hips(const Character& character);

/// Bytes that are not text.
struct Raw {
  std::string_view bytes;
};

/// A record of a binary file, as it is put together.
class Entry {
 public:
  /// Appends a child, and returns it. A value's C++ type decides its type in the file.
  template <class... Values>
  Entry& add(std::string_view name, const Values&... values) {
    Entry& child = *children_.emplace_back(std::make_unique<Entry>());
    child.name_ = name;
    child.value_count_ = sizeof...(values);
    (child.put(values), ...);
    return child;
  }

  /// For a record `Properties70`. The flags are "A" for animatable and "U" for a user's own.
  template <class... Values>
  void property(std::string_view name, const char* type, const char* label, const char* flags,
                const Values&... values) {
    add("P", name, type, label, flags, values...);
  }
  void vector_property(std::string_view name, const char* type, Vec3 value) {
    property(name, type, "", "A", double{value.x}, double{value.y}, double{value.z});
  }

  /// Appends the record's children, and the empty record that closes them.
  void write_children(std::string& file) const;

 private:
  template <class T>
  void put_number(char type, T value) {
    (values_ += type) += bytes_of<T>({&value, 1});
  }
  void put(bool value) { put_number('C', value); }
  void put(int32_t value) { put_number('I', value); }
  void put(int64_t value) { put_number('L', value); }
  void put(double value) { put_number('D', value); }
  void put(const char* text) { put(std::string_view(text)); }
  void put(std::string_view text) {
    put_number('S', static_cast<uint32_t>(text.size()));
    values_ += text;
  }
  void put(Raw raw) {
    put_number('R', static_cast<uint32_t>(raw.bytes.size()));
    values_ += raw.bytes;
  }
  template <class T>
  void put(const std::vector<T>& array) {
    constexpr bool wide = sizeof(T) == 8;
    values_ += std::is_integral_v<T> ? (wide ? 'l' : 'i') : (wide ? 'd' : 'f');
    const std::array<uint32_t, 3> head{static_cast<uint32_t>(array.size()), 0,
                                       static_cast<uint32_t>(array.size() * sizeof(T))};
    values_.append(bytes_of<uint32_t>(head)).append(bytes_of<T>(array));
  }

  std::string name_;
  uint32_t value_count_ = 0;
  std::string values_;
  std::vector<std::unique_ptr<Entry>> children_;
};

/// A binary FBX 7.4 file as it is put together: its objects and their connections.
class Output {
 public:
  explicit Output(float frame_rate);

  struct Made {
    int64_t id;
    Entry& entry;
  };
  /// `label` is the class that follows the name, which is not always the kind.
  Made add(const char* kind, const std::string& name, const char* label, const char* subkind = "");
  /// Returns the name or, if a node has that already, the same with a number. Some readers bind
  /// animation by name.
  std::string node_name(const std::string& wanted);
  /// The scene's root is 0.
  void connect(int64_t part, int64_t owner);
  void connect(int64_t part, int64_t owner, const char* property);
  void list_take(const std::string& name, int64_t ticks);

  std::string finish();

 private:
  void add_settings(float frame_rate);

  Entry root_;
  Entry* definitions_ = nullptr;
  Entry* objects_ = nullptr;
  Entry* connections_ = nullptr;
  Entry* takes_ = nullptr;
  std::map<std::string, int32_t> counts_;
  /// How often each name of a node was asked for, in the form in which three.js knows it.
  std::map<std::string, int> node_names_;
  int64_t last_id_ = 1000;
};

/// What the parts of the writer tell each other.
struct Written {
  /// The model of each joint.
  std::vector<int64_t> models;
  /// For each of the skeleton's morphs, its blend shape channels.
  std::multimap<size_t, int64_t> channels;
};

Output::Made add_model(Output& out, const std::string& name, const char* subkind,
                       const Transform& rest, const detail::Properties& properties = {},
                       bool hidden = false);

/// For each mesh, the joint that is its node, if one can be.
std::vector<std::optional<size_t>> find_holders(const Shipment& shipment);
void write_meshes(const Shipment& shipment, std::span<const std::optional<size_t>> holders,
                  Output& out, Written& written);
/// FBX needs a name for each UV set.
std::vector<std::string> uv_names_of(const Mesh& mesh);
/// Returns the ID of each of the model's materials that a mesh uses.
std::map<uint32_t, int64_t> write_materials(const Shipment& shipment, Output& out);

}  // namespace sinew::fbx
