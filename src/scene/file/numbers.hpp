#pragma once

#include <map>

#include "scene/file/outline.hpp"

namespace sinew::detail {

/// Reads whatever is numeric: a constant, an expression or keyframes. An absent field gives the
/// fallback.
class NumberReader {
 public:
  NumberReader(const Outline& outline, SceneData& scene) : outline_(outline), scene_(scene) {}

  /// Names are looked up there from now on.
  void enter(const Scope& scope, std::optional<Index> node = std::nullopt) {
    scope_ = &scope;
    node_ = node;
  }
  const Scope& scope() const { return *scope_; }

  Number number(const Field& field, double fallback);
  /// Refuses a constant that is 0 or less.
  Number positive(const Field& field, double fallback);
  std::array<Number, 2> pair(const Field& field, Vec2 fallback);
  Number3 vector(const Field& field, Vec3 fallback);
  /// Three numbers, or one that multiplies the fallback.
  Number3 size(const Field& field, Vec3 fallback);
  /// Three numbers, one for grey, or "#rrggbb".
  Number3 color(const Field& field, Vec3 fallback);
  Rotation rotation(const Field& field);

  /// `text` is all or part of what `field` holds.
  Number expression(std::string_view text, const Field& field);

  /// While a crowd is read, the names of what each member has of its own.
  std::vector<std::string> own_names;

 private:
  using ReadVector = std::function<Number3(const Field&)>;

  Number3 constants(Vec3 values);
  Number3 times(const Number3& vector, Vec3 factors);
  Number3 listed(const Field& field, size_t count, std::string_view what);
  Number3 animated(const Field& field, const ReadVector& read);
  Number look_up(std::string_view name);
  Number axis(std::string_view name);
  Number reading(std::string_view node_name, std::string_view property);
  Number reading(Index node, std::string_view name);

  const Outline& outline_;
  SceneData& scene_;
  /// The index among the formulas' sources of each expression, by its field and its text.
  std::map<std::pair<const void*, std::string>, uint32_t> sources_;
  const Scope* scope_ = &outline_.scopes.front();
  std::optional<Index> node_;
  std::map<std::pair<Index, std::string_view>, Index> reading_slots_;
};

}  // namespace sinew::detail
