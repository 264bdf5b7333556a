#include <cstdlib>

#include "formats/fbx/record.hpp"
#include "formats/samples.hpp"

extern "C" unsigned char* stbi_zlib_compress(unsigned char* data, int size, int* out_size,
                                             int quality);

namespace sinew::test {
namespace {

template <class T>
std::string bytes_of(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string sized(std::string_view bytes) {
  return bytes_of(static_cast<uint32_t>(bytes.size())) + std::string(bytes);
}

template <class T>
std::string deflated_array(char type, std::vector<T> values) {
  int size = 0;
  unsigned char* const packed =
      stbi_zlib_compress(reinterpret_cast<unsigned char*>(values.data()),
                         static_cast<int>(values.size() * sizeof(T)), &size, 5);
  const std::string body(packed, packed + size);
  std::free(packed);
  return type + bytes_of(static_cast<uint32_t>(values.size())) + bytes_of(uint32_t{1}) +
         sized(body);
}

std::string binary_value(const fbx::Record& record, size_t index) {
  const fbx::Value& value = record.values[index];
  if (std::holds_alternative<int64_t>(value)) return 'L' + bytes_of(record.integer(index));
  if (std::holds_alternative<double>(value)) return 'D' + bytes_of(record.number(index));
  if (std::holds_alternative<fbx::Array>(value)) {
    if (record.name == "KeyAttrDataFloat") return deflated_array('f', record.float_bits());
    return record.name == "KeyTime" ? deflated_array('l', record.integers())
                                    : deflated_array('d', record.numbers());
  }
  const std::string text(record.text(index));
  const size_t colons = text.find("::");
  if (colons == std::string::npos) return 'S' + sized(text);
  return 'S' + sized(text.substr(colons + 2) + std::string("\0\1", 2) + text.substr(0, colons));
}

void write_records(const std::vector<fbx::Record>& records, size_t size_bytes, std::string& out) {
  const auto size = [&](uint64_t value) { return bytes_of(value).substr(0, size_bytes); };
  for (const fbx::Record& record : records) {
    std::string values;
    for (size_t i = 0; i < record.values.size(); ++i) values += binary_value(record, i);
    const size_t start = out.size();
    out += size(0) + size(record.values.size()) + size(values.size());
    out += static_cast<char>(record.name.size());
    out += record.name;
    out += values;
    if (!record.children.empty()) write_records(record.children, size_bytes, out);
    out.replace(start, size_bytes, size(out.size()));
  }
  out.append(3 * size_bytes + 1, '\0');
}

}  // namespace

std::string to_binary_fbx(const std::string& ascii, int version) {
  std::string out = std::string("Kaydara FBX Binary  \0\x1a\0", 23) + bytes_of(version);
  write_records(fbx::parse_ascii(ascii).root.children, version >= 7500 ? 8 : 4, out);
  return out;
}

std::string sample_fbx_6() {
  return R"(; FBX 6.1.0 project file
FBXHeaderExtension: { FBXVersion: 6100 }
Objects: {
  Model: "Model::Root", "Limb" { Properties60: {
    Property: "Lcl Translation", "Lcl Translation", "A+",0,100,0
  } }
  Model: "Model::Sail", "Mesh" {
    Vertices: 0,0,0,100,0,0,0,100,0
    PolygonVertexIndex: 0,1,-3
  }
}
Connections: {
  Connect: "OO", "Model::Root", "Model::Scene"
  Connect: "OO", "Model::Sail", "Model::Root"
}
Takes: { Take: "slide" {
  LocalTime: 0,46186158000
  Model: "Model::Root" { Channel: "Transform" { Channel: "T" { Channel: "X" {
    KeyVer: 4005
    Key: 0,0,L,46186158000,200,L
  } } } }
} })";
}

std::string sample_fbx() {
  return R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UnitScaleFactor", "double", "Number", "",1
  P: "TimeMode", "enum", "", "",6
} }
Objects: {
  Model: 2, "Model::Tip", "LimbNode" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A",0,100,0
  } }
  Model: 1, "Model::Root", "LimbNode" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A",0,100,0
    ; more of Root
  } }
  Model: 3, "Model::Flag", "Mesh" { Properties70: {
    ; more of Flag
  } }
  Geometry: 10, "Geometry::", "Mesh" {
    Vertices: *12 {
      a: 0,100,0, 100,100,0,
      100,200,0, 0,200,0
    }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    LayerElementUV: 0 {
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "IndexToDirect"
      UV: *8 { a: 0,1,1,1,1,0,0,0 }
      UVIndex: *4 { a: 3,2,1,0 }
    }
  }
  Material: 11, "Material::Cloth", "" { Properties70: {
    P: "DiffuseColor", "Color", "", "A",0.5,0.25,1
  } }
  Deformer: 20, "Deformer::", "Skin" { }
  Deformer: 21, "SubDeformer::", "Cluster" {
    Indexes: *4 { a: 0,1,2,3 }
    Weights: *4 { a: 1,1,0.5,0.5 }
    Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-100,0,1 }
  }
  Deformer: 22, "SubDeformer::", "Cluster" {
    Indexes: *2 { a: 2,3 }
    Weights: *2 { a: 1.5,1.5 }
    Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-200,0,1 }
  }
  AnimationStack: 29, "AnimStack::Take 001", "" { }
  AnimationStack: 30, "AnimStack::slide", "" { Properties70: {
    P: "LocalStart", "KTime", "Time", "",46186158000
    P: "LocalStop", "KTime", "Time", "",138558474000
  } }
  AnimationLayer: 31, "AnimLayer::Base", "" { }
  AnimationCurveNode: 32, "AnimCurveNode::T", "" { }
  AnimationCurve: 33, "AnimCurve::", "" {
    KeyTime: *2 { a: 46186158000,138558474000 }
    KeyValueFloat: *2 { a: 0,200 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 2 }
  }
  ; more objects
}
Connections: {
  ; more connections
  C: "OO",1,0
  C: "OO",2,1
  C: "OO",3,0
  C: "OO",10,3
  C: "OO",11,3
  C: "OO",20,10
  C: "OO",21,20
  C: "OO",22,20
  C: "OO",1,21
  C: "OO",2,22
  C: "OO",31,30
  C: "OO",32,31
  C: "OP",32,1, "Lcl Translation"
  C: "OP",33,32, "d|X"
})";
}

}  // namespace sinew::test
