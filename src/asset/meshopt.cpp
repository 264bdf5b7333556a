#include "asset/meshopt.hpp"

#if defined(SINEW_MESHOPT)
#include <meshoptimizer.h>
#elif defined(__EMSCRIPTEN__)
#include <emscripten.h>
#endif

namespace sinew::meshopt {

#if defined(SINEW_MESHOPT)

bool available() { return true; }

std::vector<uint32_t> simplify(std::span<const uint32_t> indices, std::span<const Vec3> positions,
                               Goal goal) {
  std::vector<uint32_t> out(indices.size());
  size_t count = meshopt_simplify(out.data(), indices.data(), indices.size(), &positions[0].x,
                                  positions.size(), sizeof(Vec3), goal.indices, goal.error,
                                  goal.keeps_rims ? meshopt_SimplifyLockBorder : 0, nullptr);
  // Seams and loose parts can stop it early.
  if (!goal.keeps_rims && count > 2 * goal.indices)
    count =
        meshopt_simplifySloppy(out.data(), indices.data(), indices.size(), &positions[0].x,
                               positions.size(), sizeof(Vec3), goal.indices, goal.error, nullptr);
  out.resize(count);
  return out;
}

bool decode(const Packed& packed, unsigned char* out) {
  const auto& [bytes, count, stride, mode, filter] = packed;
  using Codec = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
  const Codec codec = mode == "ATTRIBUTES"  ? meshopt_decodeVertexBuffer
                      : mode == "TRIANGLES" ? Codec{meshopt_decodeIndexBuffer}
                                            : Codec{meshopt_decodeIndexSequence};
  if (codec(out, count, stride, bytes.data(), bytes.size()) != 0) return false;
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(out, count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(out, count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(out, count, stride);
  return true;
}

#elif defined(__EMSCRIPTEN__)

// Their other side is web/src/meshopt.ts.
EM_JS(size_t, page_simplify,
      (uint32_t* indices, size_t count, const Vec3* positions, size_t vertices, size_t wanted,
       float error, bool keeps_rims),
      {
        return Module.meshopt.simplify(HEAPU8.buffer, indices, count, positions, vertices, wanted,
                                       error, keeps_rims);
      });
EM_JS(bool, page_decode,
      (unsigned char* out, size_t count, size_t stride, const unsigned char* bytes, size_t length,
       const char* mode, const char* filter),
      {
        return Module.meshopt.decode(HEAPU8.buffer, out, count, stride, bytes, length,
                                     UTF8ToString(mode), UTF8ToString(filter));
      });

bool available() { return true; }

std::vector<uint32_t> simplify(std::span<const uint32_t> indices, std::span<const Vec3> positions,
                               Goal goal) {
  std::vector<uint32_t> out(indices.begin(), indices.end());
  out.resize(page_simplify(out.data(), out.size(), positions.data(), positions.size(), goal.indices,
                           goal.error, goal.keeps_rims));
  return out;
}

bool decode(const Packed& packed, unsigned char* out) {
  return page_decode(out, packed.count, packed.stride, packed.bytes.data(), packed.bytes.size(),
                     packed.mode.c_str(), packed.filter.c_str());
}

#else

bool available() { return false; }

std::vector<uint32_t> simplify(std::span<const uint32_t> indices,
                               std::span<const Vec3> /*positions*/, Goal /*goal*/) {
  return {indices.begin(), indices.end()};
}

bool decode(const Packed& /*packed*/, unsigned char* /*out*/) { return false; }

#endif

}  // namespace sinew::meshopt
