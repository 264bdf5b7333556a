#pragma once

#include "c/boundary.hpp"
#include "sinew/asset/edit_library.hpp"

struct SinewLibrary {
  sinew::Library library;
};

namespace sinew::c {

std::vector<JointPair> from_c(const SinewJointPair* pairs, size_t count);

}  // namespace sinew::c
