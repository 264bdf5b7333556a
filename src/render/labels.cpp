#include "render/labels.hpp"

#include <algorithm>
#include <cmath>

#include <stb_truetype.h>
#include <utf8.h>

#include "render/font.hpp"
#include "render/shaders.hpp"

namespace sinew::gl {
namespace {

/// One byte of coverage a pixel, `height` rows of them.
std::vector<uint8_t> rasterize(std::string_view text, int height, int max_width) {
  stbtt_fontinfo font;
  stbtt_InitFont(&font, font_file().data(), 0);
  const float scale = stbtt_ScaleForPixelHeight(&font, static_cast<float>(height));
  int ascent = 0;
  stbtt_GetFontVMetrics(&font, &ascent, nullptr, nullptr);
  const auto baseline = static_cast<int>(std::lround(static_cast<float>(ascent) * scale));

  const std::u32string decoded = ::utf8::utf8to32(::utf8::replace_invalid(std::string(text)));
  const std::vector<int> points(decoded.begin(), decoded.end());
  std::vector<float> starts{1};
  for (size_t i = 0; i < points.size() && starts.back() < static_cast<float>(max_width); ++i) {
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font, points[i], &advance, nullptr);
    if (i + 1 < points.size())
      advance += stbtt_GetCodepointKernAdvance(&font, points[i], points[i + 1]);
    starts.push_back(starts.back() + static_cast<float>(advance) * scale);
  }
  const int width = std::min(static_cast<int>(starts.back()) + 2, max_width);
  std::vector<uint8_t> pixels(static_cast<size_t>(width) * static_cast<size_t>(height));
  for (size_t i = 0; i + 1 < starts.size(); ++i) {
    int w = 0;
    int h = 0;
    int left = 0;
    int top = 0;
    uint8_t* const glyph = stbtt_GetCodepointBitmapSubpixel(
        &font, scale, scale, starts[i] - std::floor(starts[i]), 0, points[i], &w, &h, &left, &top);
    left += static_cast<int>(starts[i]);
    top += baseline;
    for (int y = std::max(-top, 0); y < std::min(h, height - top); ++y) {
      for (int x = std::max(-left, 0); x < std::min(w, width - left); ++x) {
        uint8_t& pixel = pixels[static_cast<size_t>(top + y) * width + left + x];
        pixel = std::max(pixel, glyph[y * w + x]);
      }
    }
    stbtt_FreeBitmap(glyph, nullptr);
  }
  return pixels;
}

}  // namespace

LabelPainter::LabelPainter() : program_(shaders::rectangle_vertex, shaders::label_fragment) {
  constexpr uint8_t full = 255;
  bind(color_unit, solid_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 1, 1, 0, GL_RED, GL_UNSIGNED_BYTE, &full);
  set_sampling(GL_NEAREST, GL_NEAREST);
}

LabelPainter::Line& LabelPainter::line(const std::string& text, int height) {
  const auto [entry, is_new] = lines_.try_emplace({text, height});
  Line& line = entry->second;
  bind(color_unit, line.texture);
  if (is_new) {
    const std::vector<uint8_t> pixels = rasterize(text, height, limit(GL_MAX_TEXTURE_SIZE));
    const auto width = static_cast<int>(pixels.size() / static_cast<size_t>(height));
    line.size = Vec2(width, height);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, width, height, 0, GL_RED, GL_UNSIGNED_BYTE,
                 pixels.data());
    set_sampling(GL_NEAREST, GL_NEAREST);
  }
  return line;
}

void LabelPainter::draw(std::span<const Panel> panels, std::span<const Label> labels,
                        PictureSize picture) {
  const Vec2 whole(picture.width, picture.height);
  const auto stamp = [&](Vec2 corner, Vec2 size, Vec4 color) {
    const auto to_clip = [&](Vec2 pixel) { return (pixel / whole - 0.5F) * Vec2{2, -2}; };
    program_.set("u_rectangle", Vec4{to_clip(corner), to_clip(corner + size)});
    program_.set("u_color", color);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  };
  program_.use();
  bind(color_unit, solid_);
  for (const auto& [from, to, color] : panels) stamp(from * whole, (to - from) * whole, color);
  for (const Label& label : labels) {
    const float height = std::min(label.size, 1.0F) * whole.y;
    if (!(height >= 1) || !(label.color.a > 0)) continue;
    Line& shown = line(label.text, static_cast<int>(height));
    shown.shown = true;
    const Vec2 corner = glm::round(label.position * whole - label.anchor * shown.size);
    // A shadow keeps light text readable over a light picture.
    const float lightness = std::clamp(label.color.g * 2 - 0.2F, 0.0F, 1.0F);
    stamp(corner + std::ceil(height / 32), shown.size, {0, 0, 0, 0.6F * lightness * label.color.a});
    stamp(corner, shown.size, label.color);
  }
  std::erase_if(lines_, [](const auto& entry) { return !entry.second.shown; });
  for (auto& entry : lines_) entry.second.shown = false;
}

}  // namespace sinew::gl
