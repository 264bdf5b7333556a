#pragma once

#include "asset/retarget/retarget.hpp"
#include "sinew/asset/bind.hpp"

namespace sinew {

/// Does `bind_takes` for any number of files, and studies the character only once. The character's
/// skeleton and model must outlive it.
class Binder {
 public:
  explicit Binder(const Character& character);

  /// Throws `Error`.
  BoundTakes bind(const Asset& clips, std::span<const JointPair> map) const;

 private:
  const Character& character_;
  retarget::Performer target_;
};

}  // namespace sinew
