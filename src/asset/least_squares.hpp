#pragma once

#include <initializer_list>
#include <vector>

#include "sinew/math/vector.hpp"

namespace sinew {

/// A linear least-squares problem in which each equation joins only unknowns that are near one
/// another in the list, as those of neighbouring frames are. Its normal matrix is then a band, so
/// time and memory grow in proportion to the number of unknowns.
///
/// An unknown is four numbers, which share their equations.
class BandedLeastSquares {
 public:
  /// No equation may join unknowns that are more than `reach` apart.
  BandedLeastSquares(size_t unknowns, size_t reach);

  struct Term {
    size_t unknown = 0;
    double factor = 1;
  };
  /// Asks for the sum of the terms, in ascending order, to be `wanted`, give or take a standard
  /// deviation of `slack`.
  void add(std::initializer_list<Term> terms, Vec4 wanted, double slack);

  /// Every unknown must be settled by some equation.
  std::vector<Vec4> solve() &&;

 private:
  /// The entry of the matrix's lower half. Each row has the `reach_` before its diagonal.
  double& at(size_t row, size_t column) { return band_[(row + 1) * reach_ + column]; }

  size_t reach_;
  std::vector<double> band_;
  std::vector<glm::dvec4> sums_;
};

}  // namespace sinew
