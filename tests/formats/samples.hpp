#pragma once

#include <map>
#include <string>

#include "sinew/formats/load.hpp"
#include "support/folder.hpp"

/// Small files written for these tests.
namespace sinew::test {

/// In centimetres. `Root` stands at (0, 100, 0) and carries `Tip`, 100 higher. A square `Flag` in
/// the XY plane has its lower edge on `Root`, and its upper edge shared 1:3 between `Root` and
/// `Tip`. Take `slide` lasts from 1 s to 3 s of the file, and moves `Root` from 0 to 200 along X.
std::string sample_fbx();
/// Version 6.1: a triangle `Sail` on a `Root` that slides.
std::string sample_fbx_6();
/// The same records in the binary syntax, with deflated arrays.
std::string to_binary_fbx(const std::string& ascii, int version);

/// A triangle on the joints `root` and `tip`, with normalized weights, a sparse morph target, and
/// one animation for each kind of key. Its buffer is "data.bin".
std::string sample_gltf();
std::string sample_gltf_buffer();
std::string to_glb(const std::string& gltf, const std::string& buffer);

/// That model as a GLB with these extensions, and one avatar in the terms of VRM 0.x and of
/// VRM 1.0.
std::string sample_vrm(const std::string& extensions);
std::string sample_vrm_0();
std::string sample_vrm_1();

/// A hip and a knee, in two frames.
std::string sample_bvh();

using SampleFiles = std::map<std::string, std::string>;
/// Two bones, a metre apart; in the last frame the second has turned a quarter about Z.
SampleFiles sample_course();
/// The files that give those a hierarchy, and the same frames as angles.
SampleFiles sample_course_tree();

/// Two pixels: red, and half-transparent blue.
std::string sample_png();
std::string to_base64(const std::string& bytes);

/// Through the whole of loading, compiling and playback. With a negative clip, at rest.
ModelPose pose_of(const Character& character, int clip, float time = 0);

/// The message that reading the file fails with, after the file's name, which must start it.
std::string refusal(const std::string& file);

}  // namespace sinew::test
