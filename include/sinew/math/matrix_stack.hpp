#pragma once

#include <vector>

#include "sinew/math/rotation.hpp"
#include "sinew/math/transform.hpp"

namespace SINEW_EXPORT sinew {

/// The model matrix M of hierarchical modelling, where clip position = P * V * M * vertex.
/// Each operation multiplies on the right, so the last one given is the first to act on a vertex.
class MatrixStack {
 public:
  /// Pops the matrix that `push` saved when it goes out of scope.
  class [[nodiscard]] Scope {
   public:
    ~Scope() { stack_.matrices_.pop_back(); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    friend class MatrixStack;
    explicit Scope(MatrixStack& stack) : stack_(stack) {}
    MatrixStack& stack_;
  };

  /// Saves the top matrix, so that what is done from here on is undone at the end of the scope.
  Scope push() {
    matrices_.push_back(top());
    return Scope(*this);
  }

  const Affine& top() const { return matrices_.back(); }

  void multiply(const Affine& matrix) { matrices_.back() = top() * matrix; }
  void translate(Vec3 offset) { multiply(to_affine({.translation = offset})); }
  void rotate(Quat rotation) { multiply(to_affine({.rotation = rotation})); }
  void rotate(Vec3 axis, float radians) { rotate(axis_angle(normalize_or(axis, y_axis), radians)); }
  void scale(Vec3 factors) { multiply(to_affine({.scale = factors})); }

 private:
  std::vector<Affine> matrices_{Affine{}};
};

}  // namespace sinew
