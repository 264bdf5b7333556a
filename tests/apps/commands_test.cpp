#include <fmt/format.h>

#include "apps/program.hpp"
#include "formats/images.hpp"

namespace sinew::test {
namespace {

using Names = std::vector<std::string>;

/// One node, "tail", that slides from the origin to (2, 0, 0) in a second.
constexpr std::string_view wag = R"({"asset": {"version": "2.0"}, "nodes": [{"name": "tail"}],
"animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
              {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 32}],
"buffers": [{"byteLength": 32, "uri": "data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAABAAAAAAAAAAAA="}]})";

/// How many pixels have the colour of the mannequin's shirt.
size_t count_orange(const Image& image) {
  size_t count = 0;
  for (size_t i = 0; i < image.pixels.size(); i += 4)
    count += image.pixels[i] > 2 * image.pixels[i + 2] + 20 ? 1 : 0;
  return count;
}

TEST_F(Program, EveryCommandHasHelpWithAnExample) {
  for (const std::string command : {"view", "render", "info", "pose", "simulate", "new"}) {
    EXPECT_CONTAINS(output("sinew " + command + " --help"), "Example:\n  sinew " + command);
  }
}

TEST_F(Program, BadUsageIsStatus2) {
  for (const char* flags :
       {"dance", "pose", "pose mannequin --time nan", "render mannequin",
        "render mannequin -o a.avi", "render mannequin -o a.png --size 12",
        "render mannequin -o a.mp4 --sheet 4", "render mannequin -o a.png --camera up"}) {
    complaint(2, std::string("sinew ") + flags);
  }
  EXPECT_EQ(folder.names(), Names{});
}

TEST_F(Program, PosePrintsNodesBoundsAndVertices) {
  const auto pose =
      json("sinew pose mannequin --clip walk --time 99 --vertex 12 --vertex 3 --json");
  EXPECT_EQ(pose["nodes"][0]["name"], "Hips");
  EXPECT_NEAR(pose["nodes"][0]["position"][2], 1.33, 0.02) << "clamped, with the travel left in";
  EXPECT_EQ(pose["nodes"][0]["rotation"].size(), 4U);
  EXPECT_NEAR(pose["bounds"]["max"][1], 1.76, 0.04);
  EXPECT_EQ(pose["vertices"][1]["index"], 3);
  EXPECT_EQ(pose["vertices"][1]["normal"].size(), 3U);
}

TEST_F(Program, AFilesOnlyClipAnswersToTheFilesName) {
  folder.write("Big Wag.gltf", wag);
  EXPECT_EQ(json("sinew pose 'Big Wag.gltf' --clip 'Big Wag' --time 0.25 --json")["nodes"][0]
                                                                                 ["position"][0],
            0.5);
}

TEST_F(Program, InfoListsJointsMeshesAndClips) {
  const auto info = json("sinew info mannequin --json");
  EXPECT_EQ(info["joints"].size(), 65U);
  EXPECT_EQ(info["meshes"][0]["influences"], 4);
  EXPECT_EQ(info["clips"][2]["name"], "run");
  EXPECT_LE(info["clips"][2]["error"], 2e-4 * info["size"].get<double>());
  EXPECT_CONTAINS(output("sinew info mannequin"), "1 walk: 1.067 s, loops, travels 1.33 m");
}

TEST_F(Program, BadInputIsOneLineThatNamesTheFileAndLeavesNoOutput) {
  folder.write("wag.gltf", wag);
  folder.write("cut.gltf", wag.substr(0, 200));
  folder.write("old.mp4", "precious");
  EXPECT_EQ(complaint(1, "sinew render lost.fbx -o old.mp4"), "sinew: lost.fbx: no such file\n");
  EXPECT_CONTAINS(complaint(1, "sinew render cut.gltf -o a.png"), "cut.gltf: is not valid glTF");
  EXPECT_CONTAINS(complaint(1, "sinew render mannequin wag.gltf -o a.gif"),
                  "wag.gltf: shares no animated joint");
  EXPECT_CONTAINS(complaint(1, "sinew pose wag.gltf --clip trot"), "no clip \"trot\"");
  EXPECT_CONTAINS(complaint(1, "sinew pose mannequin --vertex 99999"), "no vertex 99999");
  EXPECT_CONTAINS(complaint(1, "sinew render wag.gltf -o nowhere/a.mp4"),
                  "nowhere/a.mp4: cannot be written");
  EXPECT_EQ(folder.names(), (Names{"cut.gltf", "old.mp4", "wag.gltf"}));
  EXPECT_EQ(folder.read("old.mp4"), "precious");
}

TEST_F(Program, SaysWhatToInstall) {
  folder.write("wag.gltf", wag);
  EXPECT_CONTAINS(complaint(1, "PATH=${PATH%%:*} sinew render wag.gltf -o a.mp4"),
                  "apt install ffmpeg");
  EXPECT_CONTAINS(
      complaint(1, "__EGL_VENDOR_LIBRARY_FILENAMES=none sinew render wag.gltf -o a.png"),
      "apt install libegl-mesa0");
  EXPECT_CONTAINS(complaint(1, "sinew view wag.gltf"), "sinew render");
  EXPECT_EQ(folder.names(), Names{"wag.gltf"});
}

TEST_F(Program, AFailedOrInterruptedVideoLeavesTheOldFile) {
  folder.write("wag.gltf", wag);
  folder.write("old.mp4", "precious");
  folder.write("bin/ffmpeg", "#!/bin/sh\necho 'No space left on device' >&2; exit 1\n");
  EXPECT_CONTAINS(
      complaint(1, "chmod +x bin/ffmpeg; PATH=bin:$PATH sinew render wag.gltf -o old.mp4"),
      "ffmpeg failed: No space left");
  EXPECT_EQ(shell("sinew render wag.gltf -o old.mp4 --seconds 9000 & until ls .sinew-*; do sleep "
                  "0.1; done; kill $!; wait $!")
                .status,
            143);
  EXPECT_EQ(folder.names(), (Names{"bin", "old.mp4", "wag.gltf"}));
  EXPECT_EQ(folder.read("old.mp4"), "precious");
}

TEST_F(Program, RendersPicturesSheetsAndSequences) {
  output("sinew render mannequin --clip run --size 301x200 --time 0.2 -o one.png");
  output("sinew render mannequin --clip run --size 602x400 --sheet 4 -o sheet.png");
  output(
      "sinew render mannequin --clip run --size 301x200 --seconds 0.3 --frame-rate 10 -o "
      "f%03d.png");
  ASSERT_EQ(folder.names(), (Names{"f000.png", "f001.png", "f002.png", "one.png", "sheet.png"}));
  const Image one = decode_image(folder.read("one.png"));
  EXPECT_EQ(one.width, 301);
  EXPECT_GT(count_orange(one), 301U * 200 / 100);
  EXPECT_GT(count_orange(decode_image(folder.read("sheet.png"))), 3 * count_orange(one));
  EXPECT_NEAR(count_orange(decode_image(folder.read("f002.png"))), count_orange(one), 3);
  EXPECT_NE(folder.read("f000.png"), folder.read("f001.png"));
}

TEST_F(Program, RendersVideosOfAnyNameAndSizeWithProgress) {
  for (const auto& [name, expected] : {std::pair("-a: b's;.MP4", "h264,64,48,6\n"),
                                       {"a.webm", "vp9,64,48,6\n"},
                                       {"a.gif", "gif,65,48,6\n"}}) {
    const Outcome outcome = shell(
        fmt::format(R"(sinew render mannequin --size 65x48 --seconds 0.2 "--output={}")", name));
    EXPECT_EQ(outcome.out, std::string(name) + '\n');
    EXPECT_CONTAINS(outcome.err, "####] 6/6");
    EXPECT_EQ(
        output(fmt::format(
            R"(ffprobe -v error -count_frames -of csv=p=0 -show_entries stream=codec_name,width,height,nb_read_frames "file:{}")",
            name)),
        expected);
  }
}

TEST_F(Program, AGifLastsAsLongAsWasAskedAtAnyFrameRate) {
  for (const int rate : {30, 60, 240}) {
    const Outcome outcome = shell(fmt::format(
        "sinew render mannequin --size 32x32 --seconds 1 --frame-rate {} -o a.gif", rate));
    EXPECT_EQ(outcome.err.find("at most 50 frames") != std::string::npos, rate > 50);
    double seconds = 0;
    for (const auto& frame : json("ffprobe -v error -of json -show_packets a.gif")
                                 .at("packets")
                                 .get<std::vector<nlohmann::json>>()) {
      EXPECT_GE(frame.at("duration"), 2) << "players slow a shorter frame down";
      seconds += frame.at("duration").get<double>() / 100;
    }
    EXPECT_NEAR(seconds, 1, 0.025) << rate;
  }
  EXPECT_EQ(folder.names(), Names{"a.gif"});
}

}  // namespace
}  // namespace sinew::test
