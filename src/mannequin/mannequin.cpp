#include "sinew/mannequin/mannequin.hpp"

#include "mannequin/body.hpp"
#include "mannequin/fight.hpp"
#include "mannequin/gait.hpp"

namespace sinew {

Asset make_mannequin() {
  const mannequin::Rig rig;
  Asset asset{.name = std::string(mannequin_name),
              .format = "built in",
              .skeleton = rig.skeleton(),
              .model = mannequin::make_body(rig),
              .takes = {mannequin::make_idle(rig), mannequin::make_walk(rig),
                        mannequin::make_run(rig), mannequin::make_cross_walk(rig)}};
  for (Take& take : mannequin::make_fight(rig)) asset.takes.push_back(std::move(take));
  return asset;
}

}  // namespace sinew
