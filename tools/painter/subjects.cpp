// Six scenes in flat colour, each built from the back to the front.

#include <cmath>

#include "painter.hpp"

namespace sinew::painter {
namespace {

Vec3 rgb(uint32_t hex) { return Vec3(hex >> 16, hex >> 8 & 255, hex & 255) / 255.0F; }
float ramp(float from, float to, float x) {
  return glm::smoothstep(0.0F, 1.0F, (x - from) / (to - from));
}
Vec3 blend(uint32_t a, uint32_t b, float u) { return glm::mix(rgb(a), rgb(b), u); }
/// Below 1 inside the ellipse.
float oval(Vec2 p, Vec2 centre, Vec2 radii) { return glm::length((p - centre) / radii); }
float rough(Vec2 p) { return 0.6F * noise(p) + 0.3F * noise(2.1F * p) + 0.1F * noise(4.3F * p); }

/// The way to the nearest of some dots that are strewn over a grid, and a number of that dot's own.
std::pair<Vec2, float> strewn(Vec2 p) {
  const Vec2 cell = glm::floor(p);
  return {p - cell - 0.3F - 0.4F * Vec2{scatter(cell), scatter(cell + 57.0F)},
          scatter(cell + 131.0F)};
}

constexpr Vec2 great_star{0.68F, 0.33F};

Vec3 night(Vec2 p) {
  const Vec2 away = p - great_star;
  const float distance = glm::length(away);
  const float bands = std::sin(34 * distance + 5 * rough(3.0F * p));
  Vec3 color =
      glm::mix(blend(0x101c52, 0x2b559c, p.y), rgb(0x6f9fd0), 0.42F * ramp(0.1F, 1, bands));
  color = glm::mix(color, rgb(0xf0dc96), 0.7F * ramp(0.29F, 0.08F, distance));
  const auto [to_star, size] = strewn(6.0F * p);
  if (distance > 0.33F && size > 0.45F)
    color = glm::mix(color, rgb(0xffe9a0), ramp(0.17F * size, 0.05F, glm::length(to_star)));
  const float off_point = std::abs(std::remainder(std::atan2(away.x, -away.y), 2 * pi / 5));
  if (distance * (std::cos(off_point) + 3.1F * std::sin(off_point)) < 0.2F)
    color = blend(0xfff6b0, 0xffb818, ramp(0.02F, 0.15F, distance));
  if (p.y > 0.74F + 0.06F * std::sin(5 * p.x + 1))
    color = blend(0x1d3560, 0x274a70, rough(9.0F * p));
  if (p.y > 0.87F + 0.04F * std::sin(4 * p.x + 4))
    color = blend(0x0c1a2c, 0x16343a, rough(11.0F * p));
  if (std::abs(p.x - 1.05F) < 0.06F && p.y < 0.92F && p.y > 0.77F + std::abs(p.x - 1.05F))
    color = rgb(0x0b1220);
  return oval(p, {1.05F, 0.86F}, {0.018F, 0.022F}) < 1 ? rgb(0xffc94a) : color;
}

Vec3 sunset(Vec2 p) {
  constexpr float horizon = 0.6F;
  const bool sea = p.y > horizon;
  const float ripple = rough({7 * p.x, 60 * p.y}) - 0.5F;
  const Vec2 q = sea ? Vec2{p.x + 0.16F * ripple, horizon - 1.2F * (p.y - horizon)} : p;
  Vec3 color = glm::mix(blend(0x4a4f96, 0xe8746a, ramp(0, 0.38F, q.y)), rgb(0xffc75e),
                        ramp(0.3F, 0.62F, q.y));
  color = glm::mix(color, rgb(0xffb9a0), 0.7F * ramp(0.55F, 0.75F, rough({3 * q.x, 13 * q.y})));
  if (oval(q, {0.85F, 0.5F}, {0.085F, sea ? 0.34F : 0.085F}) < 1) color = rgb(0xfff2b8);
  if (sea) color = glm::mix(color, rgb(0x1f4a78), 0.38F + 0.6F * ripple);
  const float up = (0.7F - p.y) / 0.38F;
  if (up > 0 && up < 1 && p.x > 0.38F - 0.15F * (1 - up * up) && p.x < 0.38F) color = rgb(0x7d2a35);
  if (up > 0 && p.x > 0.39F && p.x < 0.39F + 0.12F * (0.85F - up)) color = rgb(0xf5dcc0);
  return p.y > 0.71F && oval(p, {0.37F, 0.7F}, {0.18F, 0.065F}) < 1 ? rgb(0x22192b) : color;
}

Vec3 poppies(Vec2 p) {
  Vec3 color = glm::mix(blend(0x5f9bd8, 0xcfe4ee, 2 * p.y), rgb(0xfffaf0),
                        ramp(0.5F, 0.66F, rough({4 * p.x, 8 * p.y})));
  if (p.y > 0.42F + 0.04F * std::sin(4 * p.x)) color = rgb(0x7b9fa8);
  for (const Vec2 tree : {Vec2{0.2F, 0.15F}, Vec2{0.3F, 0.2F}, Vec2{1.08F, 0.12F}}) {
    if (oval(p, {tree.x, 0.52F - tree.y}, {0.04F, tree.y}) < 0.8F + 0.4F * rough(30.0F * p))
      color = blend(0x1f4a30, 0x4f7d3a, ramp(-0.03F, 0.04F, tree.x - p.x));
  }
  if (p.y < 0.5F - 0.02F * p.x) return color;
  const float depth = 1 / (p.y - 0.25F);
  const auto [to_flower, kind] = strewn({(p.x - 0.66F) * 8 * depth, 6.5F * depth});
  if (glm::length(to_flower) < 0.3F && kind > 0.3F)
    return kind > 0.92F ? rgb(0xfaf3d8) : blend(0xc81e14, 0xf8502a, kind);
  return blend(0x4f8030, 0xc4c45a, rough({5 * p.x, 5 * depth}));
}

Vec3 mountains(Vec2 p) {
  constexpr float shore = 0.68F;
  const bool lake = p.y > shore;
  const Vec2 q =
      lake ? Vec2{p.x + 0.04F * (rough({5 * p.x, 70 * p.y}) - 0.5F), shore - 1.5F * (p.y - shore)}
           : p;
  Vec3 color = blend(0x78b4d8, 0xfbe0c0, ramp(0, 0.6F, q.y));
  for (const Vec2 peak : {Vec2{1.02F, 0.28F}, Vec2{0.5F, 0.13F}}) {
    const float crag = rough(12.0F * q) - 0.5F;
    if (q.y < peak.y + 0.95F * std::abs(q.x - peak.x) + 0.07F * crag) continue;
    const bool sunny = q.x < peak.x + 0.25F * (q.y - peak.y) + 0.12F * crag;
    color = q.y < peak.y + 0.17F + 0.25F * crag ? rgb(sunny ? 0xfff6ea : 0xa9b8dc)
                                                : rgb(sunny ? 0xb08a86 : 0x54598c);
  }
  const float firs =
      0.54F + 0.07F * std::sin(2.6F * q.x) + 0.14F * std::abs(glm::fract(22 * q.x) - 0.5F);
  if (q.y > firs) color = blend(0x173c34, 0x3d6b3c, rough(20.0F * q));
  return lake ? glm::mix(color, rgb(0x2f8a9a), 0.42F) : color;
}

Vec3 sunflowers(Vec2 p) {
  Vec3 color = p.y < 0.8F ? blend(0x2f8f9a, 0x86c4b0, rough(3.0F * p))
                          : blend(0xb8702c, 0xe0a648, rough(5.0F * p));
  if (oval(p, {0.66F, 0.48F}, {0.27F, 0.2F}) < 0.4F + rough(14.0F * p))
    color = blend(0x24502a, 0x5c8a30, rough(22.0F * p));
  if (p.y > 0.62F && p.y < 0.93F && oval(p, {0.66F, 0.78F}, {0.14F, 0.2F}) < 1) {
    color = std::abs(p.y - 0.76F) < 0.025F ? rgb(0x27448f)
                                           : blend(0xfaf0dc, 0x8f96b4, ramp(0.58F, 0.82F, p.x));
  }
  for (const Vec3 flower :
       {Vec3{0.67F, 0.19F, 0.14F}, Vec3{0.4F, 0.3F, 0.15F}, Vec3{0.95F, 0.32F, 0.15F},
        Vec3{0.52F, 0.51F, 0.12F}, Vec3{0.77F, 0.46F, 0.14F}}) {
    const Vec2 away = (p - Vec2{flower}) / flower.z;
    const float petal = std::abs(std::sin(7 * std::atan2(away.y, away.x) + 9 * flower.x));
    if (glm::length(away) < 0.66F + 0.34F * petal)
      color = blend(0xd97a0c, 0xffd830, petal * glm::length(away));
    if (glm::length(away) < 0.38F) color = blend(0x3a1e0c, 0x8a5218, rough(40.0F * p));
  }
  return color;
}

Vec3 lilies(Vec2 p) {
  Vec3 color = glm::mix(blend(0x23507c, 0x8f8fd0, rough({4 * p.x, 2 * p.y})), rgb(0x2d6a52),
                        ramp(0.45F, 0.7F, rough({11 * p.x + 9, 1.5F * p.y})));
  const auto [to_pad, kind] =
      strewn(Vec2{p.x - 0.66F, -1.9F} * 5.2F / (0.75F + 0.6F * p.y) * Vec2{1, 2.6F});
  if (kind > 0.25F && glm::length(to_pad) < 0.36F)
    color = blend(0x3f8a48, 0xb0d070, rough(16.0F * p));
  for (const Vec2 bloom : {Vec2{0.3F, 0.7F}, Vec2{0.92F, 0.55F}, Vec2{0.55F, 0.3F},
                           Vec2{1.1F, 0.86F}, Vec2{1.12F, 0.2F}}) {
    const Vec2 away = (p - bloom) / (0.05F + 0.08F * bloom.y);
    if (oval(away, {0, 0.1F}, {1.5F, 0.45F}) < 1) color = rgb(0x6aa84e);
    const float petal = std::abs(std::cos(4 * std::atan2(away.x, -away.y)));
    if (away.y < 0.15F && glm::length(away) < 0.6F + 0.4F * petal)
      color = blend(0xe0507e, 0xfff0f0, glm::length(away) * petal);
    if (oval(away, {0, -0.1F}, {0.22F, 0.16F}) < 1) color = rgb(0xffd040);
  }
  return color;
}

}  // namespace

std::vector<Subject> subjects() {
  const auto level = [](Vec2 p) { return Vec2{1, 0.4F * (noise(6.0F * p) - 0.5F)}; };
  const auto around_star = [](Vec2 p) { return Vec2{great_star.y - p.y, p.x - great_star.x}; };
  const auto slanting = [](Vec2 p) { return Vec2{noise(5.0F * p) - 0.2F, -0.6F}; };
  const auto sky_then_grass = [=](Vec2 p) { return p.y < 0.55F ? level(p) : slanting(p); };
  return {{"night", night, around_star},        {"sunset", sunset, level},
          {"poppies", poppies, sky_then_grass}, {"mountains", mountains, level},
          {"sunflowers", sunflowers, slanting}, {"lilies", lilies, level}};
}

}  // namespace sinew::painter
