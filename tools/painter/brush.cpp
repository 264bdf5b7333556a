#include <algorithm>
#include <cmath>
#include <random>

#include "painter.hpp"

namespace sinew::painter {
namespace {

class Canvas {
 public:
  explicit Canvas(const Subject& subject) : subject_(subject) {
    for (int i = 0; i < width * height; ++i)
      colors_.push_back(0.85F * seen(Vec2(i % width, i / width)));
    relief_.resize(colors_.size());
  }

  /// Strokes of one size, wherever the canvas is still more than `slack` from the subject.
  void layer(float radius, float slack) {
    const auto count = static_cast<int>(0.8F * width * height / (radius * radius));
    for (int s = 0; s < count; ++s) {
      const float x = chance() * (width - 1);
      const Vec2 start{x, chance() * (height - 1)};
      if (glm::distance(colors_[index(start)], seen(start)) >= slack)
        stroke(start, radius * (0.7F + 0.6F * chance()));
    }
  }

  /// Lit from the top left, so that the paint's ridges and the weave of the cloth show.
  std::vector<uint8_t> photograph() const {
    std::vector<uint8_t> bytes;
    for (int i = 0; i < width * height; ++i) {
      const Vec2 at(i % width, i / width);
      const float ridge = relief_[index(at)] - relief_[index(at - 1.0F)];
      const float weave = std::sin(at.x * 2.1F) * std::sin(at.y * 2.1F);
      const Vec3 lit = colors_[index(at)] * (1 + 0.13F * ridge + 0.025F * weave);
      for (int c = 0; c < 3; ++c)
        bytes.push_back(static_cast<uint8_t>(255 * std::clamp(lit[c], 0.0F, 1.0F)));
    }
    return bytes;
  }

 private:
  static size_t index(Vec2 at) {
    return static_cast<size_t>(std::clamp(at.y, 0.0F, height - 1.0F)) * width +
           static_cast<size_t>(std::clamp(at.x, 0.0F, width - 1.0F));
  }
  float chance() { return static_cast<float>(random_() >> 8) / (1 << 24); }
  Vec3 seen(Vec2 pixel) const { return subject_.color(pixel / float{height}); }

  /// Along the subject's edges where it has any, and otherwise with its flow.
  Vec2 heading(Vec2 at, float radius) const {
    const auto rise = [&](Vec2 step) {
      return glm::dot(seen(at + step) - seen(at - step), Vec3{0.4F, 0.5F, 0.1F});
    };
    const Vec2 along_edge{-rise({0, radius}), rise({radius, 0})};
    const Vec2 way =
        glm::length(along_edge) > 0.12F ? along_edge : subject_.flow(at / float{height});
    return way / std::max(glm::length(way), 1e-6F);
  }

  /// It ends early where its colour no longer belongs.
  void stroke(Vec2 at, float radius) {
    const Vec3 wanted = seen(at);
    const float value = 0.9F + 0.2F * chance();
    Vec3 color = wanted * value;
    for (int c = 0; c < 3; ++c) color[c] += 0.06F * (chance() - 0.5F);
    const float bristles = 1000 * chance();
    const auto length = static_cast<int>(radius * (3 + 4 * chance()));
    Vec2 way = heading(at, radius) * (chance() < 0.5F ? -1.0F : 1.0F);
    for (int step = 0; step <= length && glm::distance(seen(at), wanted) < 0.22F; ++step) {
      const float along = static_cast<float>(step + 1) / static_cast<float>(length + 2);
      dab(at, way, radius * std::sqrt(std::sin(pi * (0.15F + 0.8F * along))), color, bristles);
      const Vec2 next = heading(at, radius);
      way = glm::normalize(way + next * (glm::dot(way, next) < 0 ? -0.25F : 0.25F));
      at += way;
    }
  }

  /// One line of bristles across the stroke.
  void dab(Vec2 at, Vec2 way, float radius, Vec3 color, float bristles) {
    const auto reach = static_cast<int>(2 * radius);
    for (int b = -reach; b <= reach; ++b) {
      const float across = static_cast<float>(b) / 2;
      const float load = noise({across * 0.8F, bristles});
      const size_t pixel = index(at + Vec2{-way.y, way.x} * across);
      const float cover = 0.55F * std::min(radius - std::abs(across), 1.0F);
      colors_[pixel] = glm::mix(colors_[pixel], color * (0.95F + 0.1F * load), cover);
      relief_[pixel] =
          glm::mix(relief_[pixel], 0.5F * load + 1 - across * across / (radius * radius), cover);
    }
  }

  const Subject& subject_;
  std::vector<Vec3> colors_;
  std::vector<float> relief_;
  std::mt19937 random_{7};
};

}  // namespace

float scatter(Vec2 cell) {
  auto bits = static_cast<uint32_t>(static_cast<int>(cell.x)) * 0x9e3779b1U +
              static_cast<uint32_t>(static_cast<int>(cell.y)) * 0x85ebca77U;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 15) * 0x2c1b3c6dU + 1;
  return static_cast<float>(bits >> 8) / (1 << 24);
}

float noise(Vec2 point) {
  const Vec2 cell = glm::floor(point);
  const Vec2 u = glm::smoothstep(0.0F, 1.0F, point - cell);
  return glm::mix(glm::mix(scatter(cell), scatter(cell + Vec2{1, 0}), u.x),
                  glm::mix(scatter(cell + Vec2{0, 1}), scatter(cell + 1.0F), u.x), u.y);
}

std::vector<uint8_t> paint(const Subject& subject) {
  Canvas canvas(subject);
  canvas.layer(11, 0);
  canvas.layer(5.5F, 0.05F);
  canvas.layer(3, 0.14F);
  canvas.layer(1.7F, 0.24F);
  return canvas.photograph();
}

}  // namespace sinew::painter
