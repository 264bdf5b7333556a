#pragma once

#include <cstdio>
#include <memory>

#include <sys/types.h>

#include "formats/output_file.hpp"
#include "sinew/render/renderer.hpp"

namespace sinew::app {

/// Encodes pictures with the ffmpeg program, through a pipe and with no shell.
class VideoWriter {
 public:
  static bool knows(const std::filesystem::path& file);

  /// Throws `Error`, which says what to install if there is no ffmpeg.
  VideoWriter(const std::filesystem::path& file, PictureSize size, double frame_rate);
  ~VideoWriter();
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;

  void add(const Image& picture);
  /// Only now does the file appear.
  void finish();

 private:
  /// A GIF's palette is known only after its last frame. Until then the frames wait on disk, not in
  /// memory.
  struct GifParts {
    explicit GifParts(const std::filesystem::path& file) : frames(file), palette(file) {}
    OutputFile frames;
    OutputFile palette;
  };

  void start(std::vector<std::string> words);
  /// Closes the pipe and waits. True if ffmpeg ended well.
  bool wait();
  [[noreturn]] void fail() const;

  OutputFile output_;
  std::unique_ptr<GifParts> gif_;
  /// What ffmpeg prints.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> log_;
  pid_t process_ = -1;
  int pipe_ = -1;
};

}  // namespace sinew::app
