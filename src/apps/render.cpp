#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "apps/interrupt.hpp"
#include "apps/progress.hpp"
#include "apps/show/show.hpp"
#include "apps/video.hpp"
#include "formats/images.hpp"
#include "runtime/text.hpp"
#include "sinew/render/headless.hpp"

namespace sinew::app {
namespace {

void write_png(Image image, OutputFile& file) {
  for (size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) image.pixels[alpha] = 255;
  file.write(encode_png(image));
}

/// A name such as "frame%04d.png".
struct Numbering {
  std::string before;
  int digits = 0;
  std::string after;

  static std::optional<Numbering> find(const std::string& name) {
    const size_t percent = name.rfind('%');
    if (percent == std::string::npos) return std::nullopt;
    const size_t end = name.find_first_not_of("0123456789", percent + 1);
    if (end == std::string::npos || name[end] != 'd' || end > percent + 3) return std::nullopt;
    return Numbering{name.substr(0, percent),
                     std::stoi("0" + name.substr(percent + 1, end - percent - 1)),
                     name.substr(end + 1)};
  }
  std::string name(int number) const {
    return fmt::format("{}{:0{}}{}", before, number, digits, after);
  }
};

/// "FIRST:LAST", both included, with either left out. The last is clamped to the `count` that there
/// are.
std::pair<int, int> parse_frames(const std::string& text, int count) {
  const size_t colon = text.find(':');
  const auto number = [&](const std::string& digits, int fallback) {
    if (!text.empty() && (colon == std::string::npos || digits.size() > 9 ||
                          digits.find_first_not_of("0123456789") != std::string::npos))
      throw UsageError("--frames " + text + ": expected FIRST:LAST, such as 0:99");
    return digits.empty() ? fallback : std::stoi(digits);
  };
  const int first = number(text.substr(0, colon), 0);
  const int last = std::min(number(text.substr(colon + 1), count), count - 1);
  if (first > last)
    throw UsageError(
        fmt::format("--frames {}: that is none of the frames 0 to {}", text, count - 1));
  return {first, last};
}

/// The number of columns that makes the tiles of a sheet largest for their subject.
int choose_columns(int tiles, PictureSize sheet, float aspect) {
  int best = 1;
  float largest = 0;
  for (int columns = 1; columns <= tiles; ++columns) {
    const int rows = (tiles + columns - 1) / columns;
    const float height =
        std::min(static_cast<float>(sheet.height) / static_cast<float>(rows),
                 static_cast<float>(sheet.width) / static_cast<float>(columns) / aspect);
    // Empty tiles count against a layout.
    const float worth = height * static_cast<float>(tiles) / static_cast<float>(rows * columns);
    if (worth <= largest) continue;
    largest = worth;
    best = columns;
  }
  return best;
}

class Shoot {
 public:
  Shoot(const RenderOptions& options, bool moving)
      : options_(options),
        size_(parse_size(options.show.size,
                         options.sheet > 0 ? PictureSize{1920, 1080} : PictureSize{1280, 720})),
        show_(open(moving ? Purpose::video : Purpose::stills)),
        context_(HeadlessContext::create().value()),
        seconds_(options.seconds.value_or(std::max(show_->duration() - options.time, 0.0))) {
    protect(read_, options.output);
    show_->prepare(renderer_);
    defer_interrupts();
  }

  void picture() {
    OutputFile file(options_.output);
    write_png(draw(options_.time, size_), file);
    file.commit();
  }

  void sheet() {
    OutputFile file(options_.output);
    const int tiles = options_.sheet;
    const int columns = choose_columns(tiles, size_, show_->natural_aspect());
    constexpr int gap = 2;
    const PictureSize pitch{(size_.width + gap) / columns,
                            (size_.height + gap) / ((tiles + columns - 1) / columns)};
    const PictureSize tile{pitch.width - gap, pitch.height - gap};
    if (std::min(tile.width, tile.height) < 8)
      throw UsageError("--sheet: too many moments for that --size");

    Image sheet{size_.width, size_.height,
                std::vector<uint8_t>(size_t{4} * size_.width * size_.height, 32)};
    Progress progress(options_.output, tiles);
    for (int i = 0; i < tiles; ++i) {
      const Image picture = draw(options_.time + seconds_ * i / tiles, tile, true);
      const auto left = static_cast<size_t>(i % columns) * pitch.width;
      const auto top = static_cast<size_t>(i / columns) * pitch.height;
      const size_t row = size_t{4} * tile.width;
      for (size_t y = 0; y < static_cast<size_t>(tile.height); ++y) {
        std::copy_n(&picture.pixels[y * row], row,
                    &sheet.pixels[4 * ((top + y) * size_.width + left)]);
      }
      progress.step();
    }
    write_png(sheet, file);
    file.commit();
  }

  void pictures(const Numbering& numbering) {
    each_frame([&](int frame, const Image& picture) {
      protect(read_, numbering.name(frame));
      OutputFile file(numbering.name(frame));
      write_png(picture, file);
      file.commit();
    });
  }

  void video() {
    VideoWriter writer(options_.output, size_, options_.frame_rate);
    each_frame([&](int /*frame*/, const Image& picture) { writer.add(picture); });
    writer.finish();
  }

 private:
  std::unique_ptr<Show> open(Purpose purpose) {
    ShowOptions options = options_.show;
    options.files_read = &read_;
    std::unique_ptr<Show> show = open_show(options, purpose);
    read_.insert(read_.end(), show->files().begin(), show->files().end());
    return show;
  }

  template <class Take>
  void each_frame(Take take) {
    const int frames = std::max(1, static_cast<int>(std::lround(seconds_ * options_.frame_rate)));
    const auto [first, last] = parse_frames(options_.frames, frames);
    Progress progress(options_.output, last + 1 - first);
    // All that comes before is played as a whole run plays it, only without drawing.
    for (int frame = 0; frame < first; ++frame) {
      show_->advance_to(options_.time + frame / options_.frame_rate);
      if (frame == 0) show_->fill(frame_, 1);
      check_interrupt();
    }
    for (int frame = first; frame <= last; ++frame) {
      take(frame, draw(options_.time + frame / options_.frame_rate, size_));
      progress.step();
    }
  }

  Image draw(double time, PictureSize size, bool captioned = false) {
    show_->advance_to(time);
    show_->fill(frame_, static_cast<float>(size.width) / static_cast<float>(size.height));
    if (captioned) {
      frame_.labels.push_back(
          {.text = fmt::format(" {:.2f} s  {}", time, show_->caption()),
           .position = {0, 1},
           .anchor = {0, 1.1F},
           .size = std::min(0.1F, static_cast<float>(std::max(size_.width, size_.height)) / 90 /
                                      static_cast<float>(size.height))});
    }
    draw_frame(renderer_, frame_, size);
    check_interrupt();
    return renderer_.read();
  }

  const RenderOptions& options_;
  PictureSize size_;
  std::vector<std::filesystem::path> read_;
  std::unique_ptr<Show> show_;
  HeadlessContext context_;
  Renderer renderer_;
  Frame frame_;
  double seconds_;
};

}  // namespace

std::string describe_driver() {
  const Result<HeadlessContext> context = HeadlessContext::create();
  return context ? context.value().driver() : context.error().what();
}

void render(const RenderOptions& options) {
  const bool png = lower_case(options.output).ends_with(".png");
  const std::optional<Numbering> numbering = png ? Numbering::find(options.output) : std::nullopt;
  if (!png && !VideoWriter::knows(options.output)) {
    throw UsageError(options.output + ": the output must end in .png, .mp4, .webm or .gif");
  }
  const bool moving = !png || numbering;
  if (moving && options.sheet > 0)
    throw UsageError("--sheet makes one picture: the output must be a single .png");

  if (!moving && !options.frames.empty())
    throw UsageError("--frames is for a video or numbered pictures");
  Shoot shoot(options, moving);
  if (numbering) {
    shoot.pictures(*numbering);
  } else if (moving) {
    shoot.video();
  } else if (options.sheet > 0) {
    shoot.sheet();
  } else {
    shoot.picture();
  }
  fmt::print("{}\n", options.output);
}

}  // namespace sinew::app
