#include "apps/video.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "apps/inputs.hpp"
#include "apps/interrupt.hpp"
#include "formats/files.hpp"
#include "runtime/utf8.hpp"

namespace sinew::app {
namespace {

using Words = std::vector<std::string>;

bool is_gif(const std::filesystem::path& file) { return extension_of(file) == ".gif"; }

/// Empty for an extension that is not of one of the videos that are made in one pass.
Words encoder_flags(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  // Players expect even sides, and guess the colours unless they are stated.
  Words flags{"-vf",
              "crop=trunc(iw/2)*2:trunc(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
              "-colorspace",
              "bt709",
              "-color_primaries",
              "bt709",
              "-color_trc",
              "iec61966-2-1"};
  if (extension == ".mp4") {
    flags.insert(flags.end(), {"-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-movflags",
                               "+faststart", "-f", "mp4"});
  } else if (extension == ".webm") {
    flags.insert(flags.end(), {"-c:v", "libvpx-vp9", "-cpu-used", "5", "-row-mt", "1", "-crf", "28",
                               "-b:v", "0", "-f", "webm"});
  } else {
    flags.clear();
  }
  return flags;
}

std::string as_argument(const OutputFile& file) { return "file:" + utf8(file.temporary()); }

/// Starts ffmpeg. Returns 0, or why it did not start.
int spawn(Words words, int input, int log, pid_t& process) {
  // -xerror makes a full disk a failure, which it otherwise is not when the file is closed.
  words.insert(words.begin(), {"ffmpeg", "-v", "error", "-xerror", "-y"});
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
  const int fault =
      posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return fault;
}

}  // namespace

bool VideoWriter::knows(const std::filesystem::path& file) {
  return is_gif(file) || !encoder_flags(file).empty();
}

VideoWriter::VideoWriter(const std::filesystem::path& file, PictureSize size, double frame_rate)
    : output_(file), log_(std::tmpfile(), std::fclose) {
  Words words{"-f",       "rawvideo",
              "-pix_fmt", "rgba",
              "-s",       fmt::format("{}x{}", size.width, size.height),
              "-r",       fmt::format("{}", frame_rate),
              "-i",       "-"};
  Words flags = encoder_flags(file);
  if (is_gif(file)) {
    // A GIF counts time in hundredths of a second, and players take a single one for ten.
    constexpr double max_rate = 50;
    if (frame_rate > max_rate)
      print_warnings(
          {{utf8(file) + ": a GIF has at most 50 frames a second, so some are left out"}});
    // The palette's histogram has an entry for each colour seen, so six bits a channel bound it.
    constexpr std::string_view coarse = "round(round(val*63/255)*255/63)";
    gif_ = std::make_unique<GifParts>(file);
    flags = {"-filter_complex",
             fmt::format("{0}split[frames][all];[all]lutrgb=r={1}:g={1}:b={1},palettegen[palette]",
                         frame_rate > max_rate ? "fps=50," : "", coarse),
             "-map",
             "[palette]",
             "-f",
             "image2pipe",
             "-c:v",
             "png",
             as_argument(gif_->palette),
             "-map",
             "[frames]",
             "-f",
             "nut",
             "-c:v",
             "ffv1"};
  }
  words.insert(words.end(), flags.begin(), flags.end());
  words.push_back(as_argument(gif_ ? gif_->frames : output_));
  start(std::move(words));
}

void VideoWriter::start(Words words) {
  const std::string file = utf8(output_.path());
  std::array<int, 2> ends{};
  if (!log_ || pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error(fmt::format("{}: cannot start ffmpeg: {}", file, std::strerror(errno)));
  const int fault = spawn(std::move(words), ends[0], fileno(log_.get()), process_);
  close(ends[0]);
  pipe_ = ends[1];
  if (fault == 0) return;
  close(std::exchange(pipe_, -1));
  throw Error(
      fmt::format("{}: video needs the ffmpeg program ({}): install it (sudo apt install ffmpeg), "
                  "or render pictures with -o frame%04d.png",
                  file, fault == ENOENT ? "not found" : std::strerror(fault)));
}

VideoWriter::~VideoWriter() {
  if (pipe_ < 0) return;
  kill(process_, SIGKILL);
  wait();
}

void VideoWriter::add(const Image& picture) {
  for (std::span<const uint8_t> left = picture.pixels; !left.empty();) {
    const ssize_t written = write(pipe_, left.data(), left.size());
    if (written < 0 && errno != EINTR) {
      wait();
      fail();
    }
    if (written > 0) left = left.subspan(static_cast<size_t>(written));
  }
}

void VideoWriter::finish() {
  if (!wait()) fail();
  if (gif_) {
    check_interrupt();
    start({"-f", "nut", "-i", as_argument(gif_->frames), "-f", "png_pipe", "-i",
           as_argument(gif_->palette), "-filter_complex", "paletteuse=dither=bayer:bayer_scale=5",
           "-f", "gif", as_argument(output_)});
    if (!wait()) fail();
  }
  check_interrupt();
  output_.commit();
}

bool VideoWriter::wait() {
  close(std::exchange(pipe_, -1));
  int status = -1;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

void VideoWriter::fail() const {
  // Ctrl-C reaches ffmpeg too.
  check_interrupt();
  std::array<char, 300> line{};
  const std::string_view said = std::fseek(log_.get(), 0, SEEK_SET) == 0 &&
                                        std::fgets(line.data(), line.size(), log_.get()) != nullptr
                                    ? line.data()
                                    : "it gave no reason";
  throw Error(
      fmt::format("{}: ffmpeg failed: {}", utf8(output_.path()), said.substr(0, said.find('\n'))));
}

}  // namespace sinew::app
