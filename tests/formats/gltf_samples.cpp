#include <array>
#include <cstring>

#include <stb_image_write.h>

#include "formats/samples.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::test {
namespace {

template <class T>
std::string packed(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

}  // namespace

std::string sample_gltf_buffer() {
  return packed<float>({0, 0, 0, 1, 0, 0, 0, 2, 0}) +                    // 0: positions
         packed<uint8_t>({0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}) +         // 36: joints
         packed<uint8_t>({255, 0, 0, 0, 204, 51, 0, 0, 255, 0, 0, 0}) +  // 48: weights
         packed<uint32_t>({1}) + packed<float>({0, 0, 4}) +              // 60, 64: the morph
         packed<float>({1, 3}) +                                         // 76: times
         packed<float>({0, 0, 0, 6, 0, 0}) +                             // 84: translations
         packed<int16_t>({0, 0, 0, 32767, 0, 0, 23170, 23170}) +         // 108: rotations
         packed<float>({0, 0, 3, 3, 2, 0});                              // 124: cubic weights
}

std::string sample_gltf() {
  return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [1, 2]}],
"nodes": [{"name": "tip"}, {"name": "root", "children": [0]},
          {"name": "sail", "mesh": 0, "skin": 0, "translation": [9, 9, 9]}],
"skins": [{"joints": [1, 0]}],
"meshes": [{"weights": [0.5], "primitives": [
  {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 3}], "material": 0}]}],
"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0.25, 1]}}],
"animations": [
  {"name": "step", "samplers": [{"input": 4, "output": 5, "interpolation": "STEP"}],
   "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
  {"name": "turn", "samplers": [{"input": 4, "output": 6}],
   "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]},
  {"name": "swell", "samplers": [{"input": 4, "output": 7, "interpolation": "CUBICSPLINE"}],
   "channels": [{"sampler": 0, "target": {"node": 2, "path": "weights"}}]}],
"accessors": [
  {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
  {"bufferView": 0, "byteOffset": 36, "componentType": 5121, "count": 3, "type": "VEC4"},
  {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC4"},
  {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
   "indices": {"bufferView": 0, "byteOffset": 60, "componentType": 5125},
   "values": {"bufferView": 0, "byteOffset": 64}}},
  {"bufferView": 0, "byteOffset": 76, "componentType": 5126, "count": 2, "type": "SCALAR"},
  {"bufferView": 0, "byteOffset": 84, "componentType": 5126, "count": 2, "type": "VEC3"},
  {"bufferView": 0, "byteOffset": 108, "componentType": 5122, "normalized": true, "count": 2, "type": "VEC4"},
  {"bufferView": 0, "byteOffset": 124, "componentType": 5126, "count": 6, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 148}],
"buffers": [{"uri": "data.bin", "byteLength": 148}]})";
}

std::string to_glb(const std::string& gltf, const std::string& buffer) {
  std::string json = replaced(gltf, R"("uri": "data.bin", )", "");
  json.append((4 - json.size() % 4) % 4, ' ');
  const auto word = [](size_t value) { return packed({static_cast<uint32_t>(value)}); };
  return "glTF" + word(2) + word(28 + json.size() + buffer.size()) + word(json.size()) + "JSON" +
         json + word(buffer.size()) + std::string("BIN\0", 4) + buffer;
}

std::string sample_png() {
  const std::array<uint8_t, 8> pixels{255, 0, 0, 255, 0, 0, 255, 128};
  std::string bytes;
  const auto keep = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), static_cast<size_t>(size));
  };
  stbi_write_png_to_func(keep, &bytes, 2, 1, 4, pixels.data(), 0);
  return bytes;
}

std::string to_base64(const std::string& bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const unsigned pair =
        static_cast<uint8_t>(bytes[bit / 8]) << 8U | static_cast<uint8_t>(bytes[bit / 8 + 1]);
    text += digits[pair >> (10 - bit % 8) & 63];
  }
  return text.append((4 - text.size() % 4) % 4, '=');
}

ModelPose pose_of(const Character& character, int clip, float time) {
  LocalPose local = character.skeleton.rest_pose();
  if (clip >= 0)
    sample(character.skeleton, character.clips.at(static_cast<size_t>(clip)), time, local);
  return to_model(character.skeleton, local);
}

std::string refusal(const std::string& file) {
  const Result<Character> character = load_character(file);
  if (character) return "(it loaded)";
  const std::string message = character.error().what();
  return message.starts_with(file + ": ") ? message.substr(file.size() + 2)
                                          : "(not named) " + message;
}

std::string sample_vrm(const std::string& extensions) {
  std::string gltf =
      replaced(sample_gltf(), R"({"name": "tip"})", R"({"name": "tip", "translation": [0, 1, 0]})");
  gltf = replaced(gltf, R"("weights": [0.5], )", "");
  gltf = replaced(gltf, R"("skins")", R"("extensions": {)" + extensions + R"(}, "skins")");
  return to_glb(gltf, sample_gltf_buffer());
}

std::string sample_vrm_0() {
  return R"("VRM": {
    "blendShapeMaster": {"blendShapeGroups": [{"name": "Fun time", "presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 50}]}]},
    "secondaryAnimation": {
      "colliderGroups": [{"node": 2, "colliders": [{"offset": {"x": 1, "y": 2, "z": -3}, "radius": 0.5}]}],
      "boneGroups": [{"bones": [1], "stiffiness": 2, "dragForce": 0.25, "colliderGroups": [0]}]}})";
}

std::string sample_vrm_1() {
  return R"(
    "VRMC_vrm": {"expressions": {"preset": {
      "happy": {"morphTargetBinds": [{"node": 2, "index": 0, "weight": 0.5}], "overrideBlink": "blend"},
      "blink": {"morphTargetBinds": [{"node": 2, "index": 0, "weight": 1}]}}}},
    "VRMC_springBone": {
      "colliders": [{"node": 2, "shape": {"sphere": {"offset": [1, 2, 3], "radius": 0.5}}}], "colliderGroups": [{"colliders": [0]}],
      "springs": [{"colliderGroups": [0], "joints": [{"node": 1, "stiffness": 2, "dragForce": 0.25}, {"node": 0}]}]})";
}

}  // namespace sinew::test
