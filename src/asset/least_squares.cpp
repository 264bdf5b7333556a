#include "asset/least_squares.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {

BandedLeastSquares::BandedLeastSquares(size_t unknowns, size_t reach)
    : reach_(reach), band_(unknowns * (reach + 1)), sums_(unknowns, glm::dvec4{0}) {}

void BandedLeastSquares::add(std::initializer_list<Term> terms, Vec4 wanted, double slack) {
  const double weight = 1 / (slack * slack);
  for (const Term* row = terms.begin(); row != terms.end(); ++row) {
    sums_[row->unknown] += glm::dvec4{wanted} * (weight * row->factor);
    for (const Term* column = terms.begin(); column <= row; ++column)
      at(row->unknown, column->unknown) += weight * row->factor * column->factor;
  }
}

std::vector<Vec4> BandedLeastSquares::solve() && {
  // Cholesky's factor replaces the matrix, with the inverses of its diagonal.
  for (size_t row = 0; row < sums_.size(); ++row) {
    const size_t first = row - std::min(row, reach_);
    for (size_t column = first; column <= row; ++column) {
      double rest = at(row, column);
      for (size_t k = first; k < column; ++k) rest -= at(row, k) * at(column, k);
      if (column == row) {
        at(row, row) = 1 / std::sqrt(std::max(rest, 1e-15 * at(row, row)));
      } else {
        at(row, column) = rest * at(column, column);
        sums_[row] -= sums_[column] * at(row, column);
      }
    }
    sums_[row] *= at(row, row);
  }
  std::vector<Vec4> values(sums_.size());
  for (size_t row = sums_.size(); row-- > 0;) {
    const glm::dvec4 value = sums_[row] * at(row, row);
    for (size_t column = row - std::min(row, reach_); column < row; ++column)
      sums_[column] -= value * at(row, column);
    values[row] = value;
  }
  return values;
}

}  // namespace sinew
