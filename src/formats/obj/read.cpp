#include "formats/obj/read.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include "asset/source_file.hpp"
#include "formats/files.hpp"
#include "formats/images.hpp"
#include "formats/obj/materials.hpp"
#include "formats/obj/numbers.hpp"
#include "formats/readers.hpp"
#include "formats/text_lines.hpp"
#include "formats/triangulate.hpp"
#include "runtime/limits.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace sinew {
namespace obj {
namespace {

namespace fs = std::filesystem;

/// Indices from 0, or -1 for none.
struct Corner {
  int position, uv, normal;
};

/// Gathers what tinyobjloader reports, statement by statement.
class Statements final : public tinyobj::MaterialReader {
 public:
  Statements(const fs::path& file, float unit, Asset& asset)
      : file_(file), unit_(unit), asset_(asset) {
    try {
      text_ = read_text(file);
    } catch (const Error& error) {
      throw LocatedError(utf8(file) + ": " + error.what());
    }
    check_size();
    check_numbers(file);
    stream_.str(text_);
    tinyobj::callback_t on;
    on.vertex_cb = [](void* self, float x, float y, float z, float /*w*/) {
      of(self).positions.push_back(of(self).checked({x, y, z}) * of(self).unit_);
      of(self).add_color();
    };
    on.normal_cb = [](void* self, float x, float y, float z) {
      of(self).normals.push_back(of(self).checked({x, y, z}));
    };
    on.texcoord_cb = [](void* self, float u, float v, float /*w*/) {
      of(self).uvs.emplace_back(of(self).checked({u, 1 - v, 0}));
    };
    on.index_cb = [](void* self, tinyobj::index_t* indices, int count) {
      of(self).add_face({indices, static_cast<size_t>(count)});
    };
    on.usemtl_cb = [](void* self, const char* name, int /*id*/) {
      of(self).material_ = trimmed(name);
    };
    std::string warning;
    std::string error;
    tinyobj::LoadObjWithCallback(stream_, on, this, this, &warning, &error);
    if (faces.empty()) throw LocatedError(utf8(file) + ": has no faces");
  }

  bool operator()(const std::string& name, std::vector<tinyobj::material_t>* /*materials*/,
                  std::map<std::string, int>* /*indices*/, std::string* /*warning*/,
                  std::string* /*error*/) override {
    // The name may have spaces, which tinyobjloader takes for a list; the OBJ's own is a good
    // guess.
    for (const fs::path& stated : {to_path(name), file_.filename().replace_extension(".mtl")}) {
      const std::optional<fs::path> found = find_beside(file_, utf8(stated));
      if (!found) continue;
      std::istringstream text(read_text(*found));
      check_numbers(*found);
      std::map<std::string, int> indices;
      std::string ignored;
      size_t next = library.size();
      tinyobj::LoadMtl(&indices, &library, &text, &ignored, &ignored);
      // Later versions of tinyobjloader cut a material's name at its first space.
      for (TextLines lines(*found); lines.next() && next < library.size();) {
        if (lines.words()[0] == "newmtl" && lines.words().size() > 1)
          library[next++].name = lines.rest(1);
      }
      return true;
    }
    asset_.warnings.push_back(fmt::format("material library \"{}\" is missing", name));
    return false;
  }

  /// Null if no library has that material.
  const tinyobj::material_t* find(const std::string& name) const {
    const auto found = std::find_if(library.begin(), library.end(),
                                    [&](const auto& entry) { return trimmed(entry.name) == name; });
    return found != library.end() ? &*found : nullptr;
  }

  std::vector<Vec3> positions;
  /// Of the vertices that have one after their position.
  std::vector<Vec4> colors;
  std::vector<Vec3> normals;
  std::vector<Vec2> uvs;
  /// By the material's name.
  std::map<std::string, std::vector<std::vector<Corner>>> faces;
  std::vector<tinyobj::material_t> library;

 private:
  /// tinyobjloader passes over the colour that may follow a position, on the line just read.
  void add_color() {
    const auto read = static_cast<std::streamoff>(stream_.tellg());
    const size_t end = read < 0 ? text_.size() : static_cast<size_t>(read) - 1;
    const size_t start = text_.rfind('\n', end - 1) + 1;
    const std::string_view line = std::string_view(text_).substr(start, end - start);
    if (std::count(line.begin(), line.end(), ' ') < 6) return;
    std::istringstream words{std::string(line.substr(line.find('v') + 1))};
    words.imbue(std::locale::classic());
    std::array<float, 6> numbers{};
    if (std::all_of(numbers.begin(), numbers.end(),
                    [&](float& number) { return !(words >> number).fail(); }))
      colors.emplace_back(numbers[3], numbers[4], numbers[5], 1);
  }

  void check_size() const {
    double vertices = 0;
    double polygons = 0;
    for (size_t at = 0; (at = text_.find('\n', at) + 1) != 0 && at + 1 < text_.size();) {
      if (text_[at] == 'v' && text_[at + 1] <= ' ') ++vertices;
      if (text_[at] == 'f') ++polygons;
    }
    check_mesh_limits(vertices, polygons);
  }

  static Statements& of(void* self) { return *static_cast<Statements*>(self); }

  [[noreturn]] void fail(const std::string& cause) {
    const std::streamoff read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    throw LocatedError(fmt::format("{}:{}: {}", utf8(file_),
                                   1 + std::count(text_.begin(), text_.begin() + read - 1, '\n'),
                                   cause));
  }

  Vec3 checked(Vec3 v) {
    if (!(glm::length(v) < 1e15F)) fail("a coordinate is out of range");
    return v;
  }

  /// The file counts from 1, or back from the last so far.
  int resolve(int index, size_t count, std::string_view what) {
    const int64_t place = index < 0 ? static_cast<int64_t>(count) + index : int64_t{index} - 1;
    if (place < 0 || place >= static_cast<int64_t>(count))
      fail(fmt::format("the face names {} {}, but there are {} before it", what, index, count));
    return static_cast<int>(place);
  }

  void add_face(std::span<const tinyobj::index_t> indices) {
    if (indices.size() < 3) fail("a face needs at least three vertices");
    std::vector<Corner>& face = faces[material_].emplace_back();
    for (const auto& [vertex, normal, uv] : indices) {
      // Exporters number normals and UVs that they never write.
      face.push_back(
          {resolve(vertex, positions.size(), "vertex"),
           uv == 0 || uvs.empty() ? -1 : resolve(uv, uvs.size(), "UV"),
           normal == 0 || normals.empty() ? -1 : resolve(normal, normals.size(), "normal")});
    }
  }

  const fs::path& file_;
  float unit_;
  Asset& asset_;
  std::string text_;
  std::istringstream stream_;
  std::string material_;
};

class Builder {
 public:
  Builder(const Statements& file, bool creased) : file_(file), creased_(creased) {
    Mesh& mesh = surface_.mesh;
    mesh.positions = file.positions;
    mesh.file_vertex_count = file.positions.size();
    mesh.normals.assign(mesh.positions.size(), Vec3{0});
    if (!file.uvs.empty()) mesh.uvs.assign(mesh.positions.size(), Vec2{0});
    for (uint32_t v = 0; v < mesh.positions.size(); ++v) surface_.origins.push_back(v);
    copies_.resize(mesh.positions.size());
    for (const auto& entry : file.faces) {
      for (const std::vector<Corner>& face : entry.second) {
        const Vec3 area = area_of(face);
        for (const Corner& corner : face) mesh.normals[corner.position] += area;
      }
    }
    for (Vec3& normal : mesh.normals) normal = normalize_or(normal, y_axis);
    smooth_ = mesh.normals;
  }

  void add_part(const std::vector<std::vector<Corner>>& faces, size_t material) {
    Mesh& mesh = surface_.mesh;
    const auto first = static_cast<uint32_t>(mesh.indices.size());
    std::vector<uint32_t> polygon;
    for (const std::vector<Corner>& face : faces) {
      polygon.clear();
      for (const Corner& corner : face) polygon.push_back(vertex(corner, face));
      triangulate(mesh.positions, polygon, mesh.indices);
    }
    mesh.parts.push_back({first, static_cast<uint32_t>(mesh.indices.size()) - first,
                          static_cast<uint32_t>(material)});
  }

  Surface finish() && { return std::move(surface_); }

 private:
  Vec3 area_of(const std::vector<Corner>& face) const {
    const auto at = [&](size_t i) {
      return file_.positions[face[i].position] - file_.positions[face[0].position];
    };
    Vec3 area{0};
    for (size_t i = 2; i < face.size(); ++i) area += glm::cross(at(i - 1), at(i));
    return area;
  }

  uint32_t vertex(const Corner& corner, const std::vector<Corner>& face) {
    Mesh& mesh = surface_.mesh;
    Vec3 normal = smooth_[corner.position];
    if (corner.normal >= 0) {
      normal = normalize_or(file_.normals[corner.normal], normal);
    } else if (const Vec3 flat = creased_ ? normalize_or(area_of(face), normal) : normal;
               glm::dot(flat, normal) < 0.85F) {
      normal = flat;
    }
    const Vec2 uv = corner.uv >= 0 ? file_.uvs[corner.uv] : Vec2{0};
    std::vector<uint32_t>& copies = copies_[corner.position];
    for (const uint32_t v : copies) {
      if (mesh.normals[v] == normal && (mesh.uvs.empty() || mesh.uvs[v] == uv)) return v;
    }
    const auto origin = static_cast<uint32_t>(corner.position);
    const uint32_t v =
        copies.emplace_back(copies.empty() ? origin : static_cast<uint32_t>(mesh.positions.size()));
    if (v != origin) {
      surface_.origins.push_back(origin);
      mesh.positions.push_back(file_.positions[origin]);
      mesh.normals.emplace_back();
      if (!mesh.uvs.empty()) mesh.uvs.emplace_back();
    }
    mesh.normals[v] = normal;
    if (!mesh.uvs.empty()) mesh.uvs[v] = uv;
    return v;
  }

  const Statements& file_;
  bool creased_;
  Surface surface_;
  std::vector<Vec3> smooth_;
  std::vector<std::vector<uint32_t>> copies_;
};

}  // namespace

Surface read_surface(const Source& source, float unit, bool creased, Asset& asset) {
  const Statements statements(source.file, unit, asset);
  ImageCache images(source, asset.warnings);
  Builder builder(statements, creased);
  std::vector<std::string> unread;
  for (const auto& [name, faces] : statements.faces) {
    builder.add_part(faces, asset.model.materials.size());
    const tinyobj::material_t* const stated = statements.find(name);
    asset.model.materials.push_back(stated != nullptr ? to_material(*stated, images, unread)
                                                      : Material{});
    asset.model.materials.back().name = name;
  }
  Surface surface = std::move(builder).finish();
  for (size_t v = 0;
       statements.colors.size() == statements.positions.size() && v < surface.origins.size(); ++v)
    surface.mesh.colors.push_back(statements.colors[surface.origins[v]]);
  if (source.options.keep_source)
    asset.source = std::make_shared<detail::SourceFile>(detail::SourceFile{.unread = unread});
  surface.mesh.name = utf8(source.file.stem());
  return surface;
}

}  // namespace obj

bool is_obj(std::string_view text) {
  const std::string_view word = first_word(text);
  constexpr std::array<std::string_view, 8> statements{"v", "vn", "vt",     "o",
                                                       "g", "s",  "mtllib", "usemtl"};
  return std::find(statements.begin(), statements.end(), word) != statements.end();
}

Asset read_obj(const Source& source) {
  Asset asset{.format = "OBJ",
              .file_unit = source.options.unit.value_or(1),
              .skeleton = Skeleton({{.name = utf8(source.file.stem()), .bone = false}})};
  Mesh mesh = obj::read_surface(source, asset.file_unit, true, asset).mesh;
  set_influences(mesh, {}, 0);
  asset.model.skin.emplace_back();
  asset.model.meshes.push_back(std::move(mesh));
  return asset;
}

}  // namespace sinew
