#pragma once

#include "sinew/export.hpp"

/// Elementary functions made of + - * / and sqrt alone. Those are exactly specified by IEEE 754 and
/// the C library's functions are not, so these give the same bits on every platform.
// NOLINTNEXTLINE(modernize-concat-nested-namespaces): a nested name can take no attribute
namespace SINEW_EXPORT sinew {
namespace repeatable {

/// These are good to two units in the last place, and the angles to that for up to a thousand
/// radians. Sinew's solvers use the very same in SIMD lanes.
float sin(float radians);
float cos(float radians);
float atan2(float y, float x);
float exp(float x);

/// These are for times and places that outgrow a float, as those of a scene's expressions do. They
/// are good to about 1e-15, and the angles to that for up to a million radians.
double sin(double radians);
double cos(double radians);
double atan2(double y, double x);
double exp(double x);
/// Returns the natural logarithm, or NaN unless `x` is positive.
double log(double x);

}  // namespace repeatable
}  // namespace sinew
