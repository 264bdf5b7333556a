#include "sinew/mannequin/mannequin.hpp"

#include "mannequin/agility.hpp"
#include "mannequin/body.hpp"
#include "mannequin/fight.hpp"
#include "mannequin/gait.hpp"
#include "mannequin/get_up.hpp"
#include "mannequin/lender.hpp"
#include "mannequin/traversal.hpp"
#include "runtime/find_named.hpp"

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

Asset mannequin::make_lender(std::span<const std::string> names) {
  const Rig rig;
  std::vector<Take> all = make_agility(rig);
  all.insert(all.end(),
             {make_idle(rig), make_walk(rig), make_run(rig), make_back_pedal(rig),
              make_back_run(rig), make_crouch_idle(rig), make_crouch_walk(rig), make_vault(rig),
              make_step_up(rig), make_get_up_back(rig), make_get_up_front(rig)});
  Asset asset{.name = std::string(mannequin_name), .skeleton = rig.skeleton()};
  for (const std::string& name : names) {
    Take& take = asset.takes.emplace_back(all[detail::find_named(all, name).value()]);
    take.name = "mannequin " + name;
  }
  return asset;
}

}  // namespace sinew
