#pragma once

#include <optional>

#include "sinew/formats/load.hpp"

namespace sinew::bvh {

/// Settles what a BVH file does not state, by what makes a figure that stands on the floor, and
/// warns of each guess:
///
/// - whether Y or Z is up, unless `up` says;
/// - with `roots_added`, whether a root's positions, which have been added to its offset, were in
///   truth absolute;
/// - a rest pose, if the zero pose is not that of a body.
///
/// The asset has at most one take.
void stand_up(Asset& asset, std::optional<UpAxis> up, bool roots_added);

}  // namespace sinew::bvh
