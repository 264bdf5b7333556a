#include "formats/fbx/geometry.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "formats/triangulate.hpp"
#include "runtime/sort.hpp"

namespace sinew::fbx {
namespace {

/// One corner of one polygon.
struct Corner {
  size_t index;
  size_t polygon;
  size_t vertex;
};

/// A layer element: values that are given by corner, by vertex, by polygon or once for all,
/// directly or through indices.
class Attribute {
 public:
  Attribute(const Record& element, std::string_view values, std::string_view indices, size_t width,
            size_t corners)
      : values_(element[values].numbers()), width_(width), count_(values_.size() / width) {
    if (element["ReferenceInformationType"].text() != "Direct")
      indices_ = element[indices].integers();
    const std::string_view mapping = element["MappingInformationType"].text();
    if (mapping == "ByPolygonVertex") key_ = &Corner::index;
    // Old exporters also say "ByPolygon" of values that are one for each corner.
    if (mapping == "ByPolygon")
      key_ = (indices_.empty() ? count_ : indices_.size()) == corners ? &Corner::index
                                                                      : &Corner::polygon;
    if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") key_ = &Corner::vertex;
  }

  bool empty() const { return values_.empty(); }

  /// Whether any of its first three components is ever other than 0.
  bool has_color() const {
    for (size_t i = 0; i < values_.size(); ++i) {
      if (i % width_ < 3 && values_[i] != 0) return true;
    }
    return false;
  }

  /// Zero where the file has none: exporters write -1 for a face without UVs.
  Vec4 at(const Corner& corner) const {
    size_t index = key_ != nullptr ? corner.*key_ : 0;
    if (!indices_.empty()) {
      index = index < indices_.size() ? static_cast<size_t>(indices_[index]) : values_.size();
    }
    if (index >= count_) return Vec4{0};
    const double* const value = &values_[index * width_];
    return {value[0], width_ > 1 ? value[1] : 0, width_ > 2 ? value[2] : 0,
            width_ > 3 ? value[3] : 0};
  }

 private:
  std::vector<double> values_;
  std::vector<int64_t> indices_;
  size_t width_;
  size_t count_;
  size_t Corner::* key_ = nullptr;
};

/// A geometry's UV sets, in the order of the numbers that the file gives them.
std::vector<const Record*> find_uv_sets(const Object& object) {
  std::vector<const Record*> sets;
  for (const Record& element : object.record->children) {
    if (element.name == "LayerElementUV" && element["UV"].length() > 0) sets.push_back(&element);
  }
  detail::stable_sort(sets,
                      [](const Record* a, const Record* b) { return a->integer() < b->integer(); });
  sets.resize(std::min<size_t>(sets.size(), max_uv_sets));
  return sets;
}

/// The UV sets after the first, and the colours.
class MoreLayers {
 public:
  MoreLayers(const Object& object, std::span<const Record* const> uv_sets, size_t corners,
             Mesh& mesh)
      : mesh_(mesh) {
    for (const Record* element : uv_sets) {
      if (!mesh.uv_names.empty()) attributes_.emplace_back(*element, "UV", "UVIndex", 2, corners);
      mesh.uv_names.emplace_back((*element)["Name"].text());
    }
    mesh.more_uvs.resize(attributes_.size());
    // Modellers fill a new set with black, and do not show it.
    Attribute colors(object["LayerElementColor"], "Colors", "ColorIndex", 4, corners);
    if (colors.has_color()) attributes_.push_back(std::move(colors));
  }

  /// Whether a vertex has a corner's values.
  bool match(size_t vertex, const Corner& corner) const {
    for (size_t a = 0; a < attributes_.size(); ++a) {
      if (values_[vertex * attributes_.size() + a] != attributes_[a].at(corner)) return false;
    }
    return true;
  }

  void set(size_t vertex, const Corner& corner) {
    values_.resize(std::max(values_.size(), (vertex + 1) * attributes_.size()), Vec4{1});
    for (size_t a = 0; a < attributes_.size(); ++a)
      values_[vertex * attributes_.size() + a] = attributes_[a].at(corner);
  }

  void finish(size_t vertices) {
    values_.resize(vertices * attributes_.size(), Vec4{1});
    for (size_t i = 0; i < values_.size(); ++i) {
      const size_t a = i % attributes_.size();
      if (a < mesh_.more_uvs.size()) {
        mesh_.more_uvs[a].emplace_back(values_[i].x, 1 - values_[i].y);
      } else {
        mesh_.colors.emplace_back(from_srgb(glm::max(Vec3{values_[i]}, 0.0F)), values_[i].a);
      }
    }
  }

 private:
  Mesh& mesh_;
  std::vector<Attribute> attributes_;
  /// Vertex by vertex.
  std::vector<Vec4> values_;
};

/// The vertex that has a corner's values: the file's own if it is the first, or else a copy.
uint32_t vertex_for(Geometry& geometry, const Corner& corner, Vec3 normal, Vec2 uv,
                    MoreLayers& more) {
  const size_t original = corner.vertex;
  Mesh& mesh = geometry.mesh;
  std::vector<uint32_t>& copies = geometry.copies[original];
  // Only the latest few are tried, or the hub of a fan would cost the square of its size.
  const size_t tried = std::min<size_t>(copies.size(), 16);
  for (const uint32_t copy : std::span(copies).last(tried)) {
    if (mesh.normals[copy] == normal && mesh.uvs[copy] == uv && more.match(copy, corner))
      return copy;
  }
  const size_t vertex = copies.empty() ? original : mesh.positions.size();
  if (!copies.empty()) {
    mesh.positions.push_back(mesh.positions[original]);
    mesh.normals.emplace_back();
    mesh.uvs.emplace_back();
  }
  mesh.normals[vertex] = normal;
  mesh.uvs[vertex] = uv;
  more.set(vertex, corner);
  return copies.emplace_back(static_cast<uint32_t>(vertex));
}

/// For the vertices that the file gave none. Copies share one, so that a UV seam does not show.
void fill_normals(Geometry& geometry) {
  Mesh& mesh = geometry.mesh;
  if (std::find(mesh.normals.begin(), mesh.normals.end(), Vec3{0}) == mesh.normals.end()) return;
  std::vector<uint32_t> original_of(mesh.positions.size());
  for (uint32_t v = 0; v < geometry.copies.size(); ++v) {
    for (const uint32_t copy : geometry.copies[v]) original_of[copy] = v;
  }
  std::vector<uint32_t> welded = mesh.indices;
  for (uint32_t& index : welded) index = original_of[index];
  const std::vector<Vec3> smooth = smooth_normals(mesh.positions, welded);
  for (size_t v = 0; v < mesh.normals.size(); ++v) {
    if (mesh.normals[v] == Vec3{0}) mesh.normals[v] = smooth[original_of[v]];
  }
}

}  // namespace

std::vector<Vec3> read_vectors(const Record& record, float scale) {
  const std::vector<double> numbers = record.numbers();
  if (numbers.size() % 3 != 0) record.fail("its numbers do not come in threes");
  std::vector<Vec3> vectors;
  vectors.reserve(numbers.size() / 3);
  for (size_t i = 0; i < numbers.size(); i += 3) {
    vectors.push_back(Vec3(numbers[i], numbers[i + 1], numbers[i + 2]) * scale);
  }
  return vectors;
}

Geometry read_geometry(const Object& object, float unit) {
  Geometry geometry;
  Mesh& mesh = geometry.mesh;
  mesh.positions = read_vectors(object["Vertices"], unit);
  const size_t count = mesh.file_vertex_count = mesh.positions.size();
  mesh.normals.resize(count, Vec3{0});
  mesh.uvs.resize(count, Vec2{0});
  geometry.copies.resize(count);

  const Record& polygons = object["PolygonVertexIndex"];
  const std::vector<int64_t> corners = polygons.integers();
  const std::vector<const Record*> uv_sets = find_uv_sets(object);
  const Attribute normals(object["LayerElementNormal"], "Normals", "NormalsIndex", 3,
                          corners.size());
  const Attribute uvs(uv_sets.empty() ? object["LayerElementUV"] : *uv_sets[0], "UV", "UVIndex", 2,
                      corners.size());
  const Attribute materials(object["LayerElementMaterial"], "Materials", "", 1, SIZE_MAX);
  MoreLayers more(object, uv_sets, corners.size(), mesh);

  std::map<uint32_t, std::vector<uint32_t>> by_material;
  std::vector<uint32_t> polygon;
  Corner corner{};
  for (const int64_t coded : corners) {
    // A polygon's last vertex is stored as its complement.
    corner.vertex = static_cast<size_t>(coded < 0 ? ~coded : coded);
    if (corner.vertex >= count) {
      polygons.fail(fmt::format("names vertex {}, but there are only {}", corner.vertex, count));
    }
    const Vec4 uv = uvs.at(corner);
    polygon.push_back(vertex_for(geometry, corner, normalize_or(Vec3{normals.at(corner)}, Vec3{0}),
                                 {uv.x, 1 - uv.y}, more));
    if (coded < 0) {
      const auto material = static_cast<uint32_t>(std::clamp(materials.at(corner).x, 0.0F, 1e6F));
      triangulate(mesh.positions, polygon, by_material[material]);
      polygon.clear();
      ++corner.polygon;
    }
    ++corner.index;
  }

  for (const auto& [material, indices] : by_material) {
    mesh.parts.push_back({static_cast<uint32_t>(mesh.indices.size()),
                          static_cast<uint32_t>(indices.size()), material});
    mesh.indices.insert(mesh.indices.end(), indices.begin(), indices.end());
  }
  for (uint32_t v = 0; v < count; ++v) {
    if (geometry.copies[v].empty()) geometry.copies[v].push_back(v);
  }
  fill_normals(geometry);
  more.finish(mesh.positions.size());
  if (uvs.empty()) mesh.uvs.clear();
  return geometry;
}

}  // namespace sinew::fbx
