#pragma once

/// Code in `sinew::lanes` is written once, on `Real` and `Mask`, and compiled for each width of
/// lanes. A file that has included Highway gets a vector of its present target. Any other file gets
/// `sinew::lanes::one`, where they are `float` and `bool`.
///
/// A lane's result never depends on the width or on another lane. So such code uses only operations
/// that IEEE 754 fixes, and branches only to skip work whose result no lane would `select`.
#ifdef HWY_TARGET
#define SINEW_LANES HWY_NAMESPACE
#define SINEW_LANES_BEGIN() HWY_BEFORE_NAMESPACE()
#define SINEW_LANES_END() HWY_AFTER_NAMESPACE()
/// A lambda that works on lanes needs this after its parameters.
#define SINEW_LANES_LAMBDA HWY_ATTR
#else
#define SINEW_LANES one
#define SINEW_LANES_BEGIN() static_assert(true)
#define SINEW_LANES_END() static_assert(true)
#define SINEW_LANES_LAMBDA
#endif

#include "sinew/export.hpp"
