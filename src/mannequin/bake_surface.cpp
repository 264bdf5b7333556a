// A program of the build, which writes the mannequin's surface as C++ for body.cpp to include.

#include <fstream>

#include "mannequin/sculpt.hpp"

int main(int count, char** arguments) try {
  using namespace sinew::mannequin;
  if (count != 2) return 2;
  const Rig rig;
  const Surface surface = sculpt(rig, Flesh(rig));
  std::ofstream out(arguments[1]);
  out << std::hexfloat << "constexpr std::array<float, " << 3 * surface.positions.size()
      << "> baked_positions{\n";
  for (const sinew::Vec3 p : surface.positions) out << p.x << "F," << p.y << "F," << p.z << "F,\n";
  out << "};\nconstexpr std::array<uint16_t, " << 4 * surface.triangles.size()
      << "> baked_triangles{\n";
  for (const auto& [corners, painted] : surface.triangles)
    out << corners[0] << ',' << corners[1] << ',' << corners[2] << ',' << painted << ",\n";
  out << "};\n";
  out.close();
  return out ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
