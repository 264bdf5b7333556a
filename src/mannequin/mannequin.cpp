#include "sinew/mannequin/mannequin.hpp"

#include "mannequin/body.hpp"
#include "mannequin/gait.hpp"

namespace sinew {

Asset make_mannequin() {
  const mannequin::Rig rig;
  return {
      .name = std::string(mannequin_name),
      .format = "built in",
      .skeleton = rig.skeleton(),
      .model = mannequin::make_body(rig),
      .takes = {mannequin::make_idle(rig), mannequin::make_walk(rig), mannequin::make_run(rig)}};
}

}  // namespace sinew
