#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/keys.hpp"
#include "scene/nan_log.hpp"

namespace sinew::detail {

/// A number of a scene: a constant, an expression or keyframes, all held by its `Formulas`.
struct Number {
  uint32_t term = 0;
};
inline constexpr Number zero{0};
inline constexpr Number one{1};
using Number3 = std::array<Number, 3>;

/// Degrees about X, Y and Z, or keyframes of those that are interpolated as quaternions.
struct Rotation {
  Number3 degrees{};
  std::optional<uint32_t> keys;
};

/// What numbers are evaluated at.
struct Moment {
  double time = 0;
  std::span<const double> slots;
  /// Those of one member of a crowd.
  std::span<const double> own;
  NanLog* nans = nullptr;
};
inline constexpr uint32_t seed_slot = 0;

/// An operator or a function of the expression language.
struct Function {
  std::string_view name;
  size_t arity;
  double (*apply)(double, double, double);
  /// Gets the seed as its second argument.
  bool seeded = false;
};
std::span<const Function> functions();
/// Null if there is none.
const Function* find_function(std::string_view name);

/// All the numbers of one scene, as trees of terms with their constant parts worked out.
class Formulas {
 public:
  Number constant(double value);
  Number time();
  Number slot(uint32_t index);
  Number own(uint32_t index);
  Number call(const Function& function, Number3 arguments);
  Number keyframes(Keys<Number> keys);
  Rotation keyframes(Keys<Number3> keys);

  bool is_constant(Number number) const { return terms_[number.term].kind == Kind::constant; }
  bool is_constant(const Number3& v) const {
    return is_constant(v[0]) && is_constant(v[1]) && is_constant(v[2]);
  }
  /// With the time, or from one member of a crowd to another.
  bool varies(Number number) const;
  /// Adds the slots that `number` reads to `slots`.
  void find_slots(Number number, std::vector<uint32_t>& slots) const;

  /// Says where an expression stands in the file, and returns its index among `sources`.
  uint32_t add_source(std::string place_and_text);
  void set_source(Number number, uint32_t source) { terms_[number.term].source = source + 1; }
  std::span<const std::string> sources() const { return sources_; }

  double compute(Number number, const Moment& moment) const;
  /// The same, made safe: NaN is logged and comes out as 0, and nothing is larger than 1e15.
  double evaluate(Number number, const Moment& moment) const;
  Vec3 evaluate(const Number3& vector, const Moment& moment) const;
  Quat evaluate(const Rotation& rotation, const Moment& moment) const;

 private:
  enum class Kind : uint8_t { constant, time, slot, own, call, keys };
  struct Term {
    Kind kind = Kind::constant;
    /// Of a slot or of keyframes.
    uint32_t index = 0;
    double value = 0;
    const Function* function = nullptr;
    Number3 arguments{};
    /// If it is a whole expression, 1 more than that one's index among the sources.
    uint32_t source = 0;
  };

  Number add(const Term& term);
  void blame(Number number, const Moment& moment) const;

  std::vector<Term> terms_{{.value = 0}, {.value = 1}};
  std::vector<std::string> sources_;
  std::vector<Keys<Number>> number_keys_;
  std::vector<Keys<Number3>> rotation_keys_;
};

}  // namespace sinew::detail
