#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/fbx/record.hpp"
#include "sinew/math/vector.hpp"

/// An FBX file as a graph: objects with properties, and the connections between them.
namespace sinew::fbx {

/// A `Properties70` list, backed by the file's defaults for that kind of object.
struct Properties {
  const Record* own = nullptr;
  const Record* defaults = nullptr;

  /// The `P` record, or null.
  const Record* find(std::string_view name) const;

  double number(std::string_view name, double fallback = 0, size_t component = 0) const;
  int64_t integer(std::string_view name, int64_t fallback = 0) const;
  Vec3 vector(std::string_view name, Vec3 fallback = Vec3{0}) const;
};

struct Object;

struct Link {
  const Object* object;
  /// The owner's property that the connection is to; empty if it is to the object as a whole.
  std::string_view property;
};

struct Object {
  const Record* record = nullptr;
  std::string name;
  /// Such as "Model" and "LimbNode".
  std::string_view kind;
  std::string_view subkind;
  Properties properties;
  /// What is connected to this, and what this is connected to, in the file's order.
  std::vector<Link> parts;
  std::vector<Link> owners;

  const Record& operator[](std::string_view child) const { return (*record)[child]; }

  /// The parts of a kind, with any subkind unless one is given.
  std::vector<const Object*> all(std::string_view part_kind,
                                 std::string_view part_subkind = {}) const;
  /// The first part of a kind, on any property unless one is given, or null.
  const Object* first(std::string_view part_kind, std::string_view property = {}) const;

  /// Throws `Error` with this object's place and name.
  [[noreturn]] void fail(const std::string& cause) const;
};

/// In the file's order. The objects point at one another and into `document`.
std::vector<Object> read_objects(const Document& document);

}  // namespace sinew::fbx
