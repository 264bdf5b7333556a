// Included once for each width of lanes.
#if defined(SINEW_MATH_GATHER_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_MATH_GATHER_INL
#undef SINEW_MATH_GATHER_INL
#else
#define SINEW_MATH_GATHER_INL
#endif

#include <array>
#include <functional>
#include <span>

#include "math/lanes/matrix-inl.hpp"
#include "sinew/math/curve.hpp"

/// Moves values between lanes and a list of structs, which has an item for each lane in use.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// How a type is laid out in lanes: `size` numbers, each `width` floats after the last.
template <class T>
struct InLanes;

template <>
struct InLanes<float> {
  static constexpr size_t size = 1;
  static SINEW_INLINE void put(float value, float* lane) { *lane = value; }
  static SINEW_INLINE float get(const float* lane) { return *lane; }
  static SINEW_INLINE Real read(const float* all) { return load(all); }
  static SINEW_INLINE void write(Real value, float* all) { store(value, all); }
};

template <>
struct InLanes<bool> {
  static constexpr size_t size = 1;
  static SINEW_INLINE void put(bool value, float* lane) { *lane = static_cast<float>(value); }
  static SINEW_INLINE bool get(const float* lane) { return *lane > 0; }
  static SINEW_INLINE Mask read(const float* all) { return load(all) > 0; }
  static SINEW_INLINE void write(Mask value, float* all) { store(select(value, 1, 0), all); }
};

template <>
struct InLanes<Damped> {
  static constexpr size_t size = 2;
  static SINEW_INLINE void put(Damped spring, float* lane) {
    lane[0] = spring.value;
    lane[width] = spring.rate;
  }
  static SINEW_INLINE Damped get(const float* lane) { return {lane[0], lane[width]}; }
  static SINEW_INLINE Spring read(const float* all) { return {load(all), load(all + width)}; }
  static SINEW_INLINE void write(const Spring& spring, float* all) {
    store(spring.value, all);
    store(spring.rate, all + width);
  }
};

template <>
struct InLanes<Vec3> {
  static constexpr size_t size = 3;
  static SINEW_INLINE void put(Vec3 v, float* lane) {
    lane[0] = v.x;
    lane[width] = v.y;
    lane[2 * width] = v.z;
  }
  static SINEW_INLINE Vec3 get(const float* lane) {
    return {lane[0], lane[width], lane[2 * width]};
  }
  static SINEW_INLINE Vector read(const float* all) {
    return {load(all), load(all + width), load(all + 2 * width)};
  }
  static SINEW_INLINE void write(const Vector& v, float* all) {
    store(v.x, all);
    store(v.y, all + width);
    store(v.z, all + 2 * width);
  }
};

template <>
struct InLanes<Quat> {
  static constexpr size_t size = 4;
  static SINEW_INLINE void put(Quat q, float* lane) {
    *lane = q.w;
    InLanes<Vec3>::put({q.x, q.y, q.z}, lane + width);
  }
  static SINEW_INLINE Quat get(const float* lane) {
    return {lane[0], lane[width], lane[2 * width], lane[3 * width]};
  }
  static SINEW_INLINE Rotation read(const float* all) {
    return {load(all), InLanes<Vec3>::read(all + width)};
  }
  static SINEW_INLINE void write(const Rotation& q, float* all) {
    store(q.w, all);
    InLanes<Vec3>::write(q.v, all + width);
  }
};

template <>
struct InLanes<Affine> {
  static constexpr size_t size = 12;
  static SINEW_INLINE void put(const Affine& m, float* lane) {
    for (const Vec4& row : m.rows) {
      InLanes<Vec3>::put({row.x, row.y, row.z}, lane);
      lane[3 * width] = row.w;
      lane += 4 * width;
    }
  }
  static SINEW_INLINE Matrix read(const float* all) { return load_matrix(all); }
};

/// Returns a field of each item, as a `Real`, a `Vector` and so on. `field` is a pointer to a
/// member or a function. Lanes past the last item repeat the first.
template <class Item, class Field>
SINEW_INLINE auto gather(std::span<Item> items, Field field) {
  using Layout = InLanes<std::remove_cvref_t<std::invoke_result_t<Field, Item&>>>;
  std::array<float, Layout::size * width> numbers;
  for (size_t lane = 0; lane < width; ++lane)
    Layout::put(std::invoke(field, items[lane < items.size() ? lane : 0]), &numbers[lane]);
  return Layout::read(numbers.data());
}

/// Writes a value to a field of each item. `field` returns a reference.
template <class Item, class Field, class Value>
SINEW_INLINE void scatter(std::span<Item> items, Field field, const Value& value) {
  using Layout = InLanes<std::remove_cvref_t<std::invoke_result_t<Field, Item&>>>;
  std::array<float, Layout::size * width> numbers;
  Layout::write(value, numbers.data());
  for (size_t lane = 0; lane < std::min(width, items.size()); ++lane)
    std::invoke(field, items[lane]) = Layout::get(&numbers[lane]);
}

/// Returns a mask of the first so many lanes.
SINEW_INLINE Mask first_lanes(size_t count) {
  static constexpr std::array<float, 16> indices{0, 1, 2,  3,  4,  5,  6,  7,
                                                 8, 9, 10, 11, 12, 13, 14, 15};
  return load(indices.data()) < static_cast<float>(count);
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
