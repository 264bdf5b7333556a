#pragma once

#include <map>
#include <string>

#include "render/program.hpp"
#include "sinew/render/renderer.hpp"

namespace sinew::gl {

/// Draws panels, and lines of text, each rasterized at its exact size and kept for as long as it is
/// shown.
class LabelPainter {
 public:
  LabelPainter();

  /// Over whatever is in the current target.
  void draw(std::span<const Panel> panels, std::span<const Label> labels, PictureSize picture);

 private:
  struct Line {
    Texture texture;
    Vec2 size{0};
    bool shown = false;
  };
  Line& line(const std::string& text, int height);

  Program program_;
  /// One full pixel, for panels.
  Texture solid_;
  std::map<std::pair<std::string, int>, Line> lines_;
};

}  // namespace sinew::gl
