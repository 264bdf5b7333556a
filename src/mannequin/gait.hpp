#pragma once

#include "mannequin/rig.hpp"
#include "sinew/asset/take.hpp"

/// The mannequin's cycles. Those that go forward start as the left heel lands.
namespace sinew::mannequin {

Take make_idle(const Rig& rig);
Take make_walk(const Rig& rig);
Take make_run(const Rig& rig);
/// These go backward, and land on the toes.
Take make_back_pedal(const Rig& rig);
Take make_back_run(const Rig& rig);
/// These keep the head under 1.3 m.
Take make_crouch_idle(const Rig& rig);
Take make_crouch_walk(const Rig& rig);
/// To its left, with the right leg crossing in front and then behind.
Take make_cross_walk(const Rig& rig);

}  // namespace sinew::mannequin
