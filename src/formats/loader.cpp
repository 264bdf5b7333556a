// Carries out a recipe: reads each file, and retargets and edits its clips.

#include "formats/loader.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asset/assemble.hpp"
#include "asset/binder.hpp"
#include "asset/joint_map.hpp"
#include "formats/files.hpp"
#include "formats/host_files.hpp"
#include "formats/inputs.hpp"
#include "formats/zip.hpp"
#include "runtime/find_clip.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"

namespace sinew {
namespace {

/// Runs `work`, and puts a place in a recipe, if there is one, in front of what it throws.
template <class Work>
auto at_place(const std::string& place, Work work) try {
  return work();
} catch (const Error& error) {
  throw Error(place.empty() ? error.what() : place + ": " + error.what());
}

Result<ClipId> find_among(const std::string& file, std::span<const LibraryClip> clips,
                          std::string_view wanted) {
  std::vector<ClipInfo> infos;
  for (const LibraryClip& clip : clips) infos.push_back(clip.info);
  return detail::find_clip(file, infos.size(), infos, wanted);
}

size_t find_take(const std::string& file, std::span<const LibraryClip> takes,
                 const ClipRecipe& wanted, std::vector<std::string>& warnings) {
  if (wanted.take_index && *wanted.take_index >= takes.size())
    throw Error(fmt::format("{}: no take {}; it has {}", file, *wanted.take_index, takes.size()));
  if (wanted.take_index) return *wanted.take_index;
  if (wanted.take.empty())
    return takes.size() == 1 ? 0 : find_among(file, takes, wanted.name).value();
  const size_t named = find_among(file, takes, wanted.take).value();
  // Digits in quotes may be one take's name and another's index. The clip's own name tells which.
  // Failing that they are the index, as in the recipes that were stored before an index was a
  // number.
  const size_t numbered = detail::as_index(wanted.take).value_or(named);
  if (numbered == named || numbered >= takes.size()) return named;
  if (takes[numbered].info.name == wanted.name) return numbered;
  if (wanted.take == wanted.name) return named;
  warnings.push_back(
      fmt::format(R"({}: took "{}" for an index; for the take of that name, write {})", file,
                  wanted.take, named));
  return numbered;
}

}  // namespace

namespace loading {

/// One file, or one take of the character's own, and all that is made of it.
struct Job {
  /// Empty for the character's own takes.
  std::filesystem::path file;
  /// The recipe's clips that come from it. With none, all its takes are wanted, or else only `own`.
  std::vector<const ClipRecipe*> wanted;
  std::optional<size_t> own;

  std::vector<LibraryClip> clips;
  std::vector<Binding> bindings;
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> files_read;
  /// The file without its takes, to check a map against.
  Asset rig;
};

class Loader {
 public:
  /// `read` has the files that the recipe came from, and gets all others.
  Loader(const Recipe& recipe, const LoadOptions& options, bool for_export,
         std::vector<std::filesystem::path>& read)
      : recipe_(recipe),
        options_(options),
        for_export_(for_export),
        read_(read),
        common_(options.edit),
        reading_{
            .unit = options.unit, .fps = options.fps, .up = options.up, .layout = options.layout} {
    if (!common_.root_motion) common_.root_motion = recipe.root_motion;
  }

  Library run() && {
    const std::vector<std::filesystem::path> files = read_character();
    // An index counts the clips of all files, and a map is checked against all.
    const bool narrow = !options_.only.empty() && files.size() > 1 &&
                        options_.compile.map.empty() &&
                        std::none_of(options_.only.begin(), options_.only.end(), detail::as_index);
    const Character bare = library_.character;
    load_clips(files, narrow);
    // A file's bytes do not show every name, and the error lists them all.
    if (narrow && !has_wanted()) {
      library_.character = bare;
      library_.clips.clear();
      load_clips(files, false);
    }
    select();
    // The working folder may be another by the time that the library is saved.
    for (const std::filesystem::path& file : read_)
      library_.files_read.push_back(std::filesystem::absolute(file));
    return std::move(library_);
  }

  const Character& character() const { return library_.character; }
  void prepare_binder() {
    if (!binder_) binder_.emplace(library_.character);
  }

  void load_clips(std::span<const std::filesystem::path> files, bool narrow) {
    jobs_.clear();
    steps_ = 0;
    plan_jobs(files, narrow);
    if (jobs_.size() > own_jobs()) prepare_binder();
    const auto name = [&](size_t j) {
      return jobs_[j].file.empty() ? library_.character.name : utf8(jobs_[j].file);
    };
    HostFiles* const host_files = HostFiles::in_use();
    report(run_jobs(options_.compile.parallel_for, jobs_.size(), name, [&](size_t j) {
      const HostFiles::Use use(host_files);
      const ReadLog log(&jobs_[j].files_read);
      run_job(jobs_[j]);
    }));
    gather();
  }

  bool has_wanted() const {
    return std::all_of(options_.only.begin(), options_.only.end(), [&](const std::string& name) {
      return static_cast<bool>(find_among({}, library_.clips, name));
    });
  }

  /// Returns the files of clips.
  std::vector<std::filesystem::path> read_character() {
    const ReadLog log(&read_);
    std::vector<std::string> warnings;
    std::vector<std::filesystem::path> files;
    ReadOptions reading = reading_;
    reading.keep_source = for_export_;
    std::vector<std::filesystem::path>& folders = reading.texture_folders =
        options_.texture_folders;
    folders.insert(folders.end(), recipe_.texture_folders.begin(), recipe_.texture_folders.end());
    if (is_folder(recipe_.character)) folders.push_back(recipe_.character);
    CharacterFile read = at_place(recipe_.character_place, [&] {
      files = expand(recipe_.character, options_.recursive, warnings);
      return take_character(files, reading);
    });
    Asset& asset = read.asset;
    for (const std::filesystem::path& input : recipe_.add) {
      for (const std::filesystem::path& file : at_place(
               recipe_.add_place, [&] { return expand(input, options_.recursive, warnings); })) {
        // A character is often kept in the folder of its clips, and its own are in already.
        if (file == input || !is_same_file(file, to_path(asset.name))) files.push_back(file);
      }
    }
    std::vector<std::filesystem::path> named;
    for (const ClipRecipe& clip : recipe_.clips) {
      if (!clip.file.empty()) named.push_back(clip.file);
    }
    take_companions(asset, files.empty() ? named : files, reading);

    Character& character = library_.character;
    character = read.cooked ? *read.cooked : without_clips(asset, asset.model);
    if (wants_root() && !find_root_bone(character)) {
      if (read.cooked) asset = to_asset(*read.cooked);
      add_root_bone(asset);
      character = without_clips(asset, asset.model);
    }
    own_ = name_takes(asset.name, std::move(asset.takes));
    // A cooked file's clips are played as they are, and become takes only to be edited or written.
    if (read.cooked) own_.resize(read.cooked->clips.size());
    for (size_t c = 0; c < own_.size(); ++c) {
      if (read.cooked) own_[c].info = read.cooked->clip_info[c];
      own_[c].own = own_[c].take_index = c;
    }
    library_.source = asset.source;
    library_.gaze_joint = asset.gaze_joint;
    add_warnings(warnings, character.warnings);
    return files;
  }

  size_t own_jobs() const { return recipe_.own_clips ? own_.size() : 0; }

  bool wants_root() const {
    return common_.root_motion == RootMotionMode::root ||
           std::any_of(recipe_.clips.begin(), recipe_.clips.end(), [](const ClipRecipe& clip) {
             return clip.edit.root_motion == RootMotionMode::root;
           });
  }

  /// Whether a file may have a clip that `only` names: that is the file's name or a take's, perhaps
  /// with a number after it.
  bool may_hold_wanted(const std::filesystem::path& file) const try {
    const ReadLog log(&read_);
    const std::string bytes = read_file(file);
    return std::any_of(options_.only.begin(), options_.only.end(), [&](const std::string& name) {
      const std::string stem = name.substr(0, name.rfind(' '));
      return utf8(file.stem()).starts_with(stem) || bytes.find(stem) != std::string::npos;
    });
  } catch (const Error&) {
    return true;
  }

  void plan_jobs(std::span<const std::filesystem::path> files, bool narrow) {
    for (size_t c = 0; c < own_jobs(); ++c) jobs_.push_back({.own = c});
    for (const std::filesystem::path& file : files) {
      if (!narrow || may_hold_wanted(file)) jobs_.push_back({file});
    }
    // Several clips may come from one long take, which is read only once.
    for (const ClipRecipe& clip : recipe_.clips) {
      const auto shares_file = [&](const Job& job) {
        return !job.wanted.empty() && job.file == clip.file && job.wanted[0]->unit == clip.unit &&
               job.wanted[0]->fps == clip.fps && job.wanted[0]->up == clip.up &&
               job.wanted[0]->layout == clip.layout;
      };
      const auto job = std::find_if(jobs_.begin(), jobs_.end(), shares_file);
      (job != jobs_.end() ? *job : jobs_.emplace_back(Job{clip.file})).wanted.push_back(&clip);
    }
  }

  void step() {
    const std::lock_guard lock(progress_);
    if (options_.progress) options_.progress(++steps_, 2 * jobs_.size());
  }

  LibraryClip own_clip(size_t index, bool needs_take) const {
    LibraryClip clip = own_[index];
    if (needs_take && !library_.character.clips.empty())
      clip.take = to_take(library_.character, static_cast<ClipId>(index));
    return clip;
  }

  /// Leaves the rest of the job's file in `rig`.
  std::vector<LibraryClip> read_takes(Job& job) const {
    ReadOptions reading = reading_;
    if (!job.wanted.empty()) {
      const ClipRecipe& first = *job.wanted[0];
      reading = {.unit = first.unit ? first.unit : reading.unit,
                 .fps = first.fps ? first.fps : reading.fps,
                 .up = first.up ? first.up : reading.up,
                 .layout = first.layout ? first.layout : reading.layout};
    }
    const std::string& place = job.wanted.empty() ? recipe_.add_place : job.wanted[0]->place;
    if (!job.file.empty()) job.rig = at_place(place, [&] { return read_clips(job.file, reading); });
    job.warnings = job.rig.warnings;
    return name_takes(job.rig.name, std::exchange(job.rig.takes, {}));
  }

  void run_job(Job& job) {
    std::vector<LibraryClip> takes = read_takes(job);
    step();
    if (job.own) takes = {own_clip(*job.own, for_export_ || common_.changes_anything())};
    for (const ClipRecipe* wanted : job.wanted) make_wanted(job, takes, *wanted);
    if (job.wanted.empty()) make(job, std::move(takes), common_, nullptr);
    job.rig.model = {};
    step();
  }

  static void add_ranges(const ClipRecipe& wanted, LibraryClip& clip) {
    for (const ClipRange& range : wanted.ranges) {
      if (range.from >= clip.take.duration)
        throw Error(
            fmt::format("the range from {:g} s is outside clip \"{}\", which is {:.3f} s long",
                        range.from, wanted.name, clip.take.duration));
      clip.info.ranges.push_back(range);
    }
  }

  /// Returns the seconds of the whole take.
  float make_wanted(Job& job, std::span<const LibraryClip> takes, const ClipRecipe& wanted) const {
    if (job.file.empty()) takes = own_;
    const std::string& file = job.file.empty() ? library_.character.name : job.rig.name;
    const size_t index =
        at_place(wanted.take_place, [&] { return find_take(file, takes, wanted, job.warnings); });
    ClipEdit edit = wanted.edit;
    if (!edit.trim) edit.trim = common_.trim;
    if (edit.loop == Looping::none) edit.loop = common_.loop;
    if (!edit.root_motion) edit.root_motion = common_.root_motion;
    edit.frame_rate = common_.frame_rate;
    edit.clean = edit.clean || common_.clean;

    const LibraryClip own = job.file.empty() ? own_clip(index, true) : LibraryClip{};
    const auto& [info, whole, number, resampled, take_index] =
        job.file.empty() ? own : takes[index];
    const std::optional<Window> trim = wanted.edit.trim;
    if (trim &&
        (trim->from >= whole.duration || trim->to > whole.duration + 1 / frame_rate_of(whole))) {
      throw Error(fmt::format(
          "{}: the trim from {:g} to {:g} s is outside take \"{}\" of {}, which is {:.3f} s long",
          wanted.trim_place.empty() ? wanted.name : wanted.trim_place, trim->from, trim->to,
          info.take, file, whole.duration));
    }
    std::vector<LibraryClip> part(1, {info});
    part[0].take = trim ? trim_take(whole, *trim) : whole;
    if (trim) edit.trim = Window{0, part[0].take.duration};
    at_place(wanted.place, [&] { make(job, std::move(part), edit, &wanted); });
    // An export then keeps the file's own data for it.
    if (wanted.name == info.name && !edit.changes_anything()) job.clips.back().own = number;
    job.clips.back().take_index = index;
    at_place(wanted.place, [&] { add_ranges(wanted, job.clips.back()); });
    job.clips.back().info.name = job.clips.back().take.name = wanted.name;
    return whole.duration;
  }

  void make(Job& job, std::vector<LibraryClip> clips, const ClipEdit& edit,
            const ClipRecipe* wanted) const try {
    for (LibraryClip& clip : clips)
      cut_clip(clip, job.file.empty() ? library_.character.skeleton : job.rig.skeleton, edit,
               job.warnings);
    if (!job.file.empty()) {
      std::vector<JointPair> map = options_.compile.map;
      if (wanted != nullptr) {
        check_map(wanted->map, {&job.rig, 1});
        map.insert(map.end(), wanted->map.begin(), wanted->map.end());
      }
      for (LibraryClip& clip : clips) job.rig.takes.push_back(std::move(clip.take));
      BoundTakes bound = binder_.value().bind(job.rig, map);
      job.rig.takes.clear();
      clips = name_takes(job.rig.name, std::move(bound.takes));
      job.bindings.push_back(std::move(bound.binding));
      add_warnings(bound.warnings, job.warnings);
    }
    for (LibraryClip& clip : clips) {
      finish_clip(clip, library_.character, edit, job.warnings);
      if (edit.changes_anything()) clip.own.reset();
      clip.resampled = edit.frame_rate.has_value();
      job.clips.push_back(std::move(clip));
    }
  } catch (const std::invalid_argument& error) {
    throw Error(fmt::format("{}: {}", job.file.empty() ? library_.character.name : job.rig.name,
                            error.what()));
  }

  void report(std::span<const std::string> faults) {
    std::vector<std::string> fatal;
    std::vector<Asset> rigs;
    for (size_t j = 0; j < jobs_.size(); ++j) {
      Job& job = jobs_[j];
      read_.insert(read_.end(), job.files_read.begin(), job.files_read.end());
      if (job.rig.skeleton.size() > 0) rigs.push_back(std::move(job.rig));
      if (faults[j].empty()) continue;
      // What a recipe asks for by name is not skipped.
      const bool skipped = options_.skip_bad && !job.own && job.wanted.empty();
      if (!skipped) fatal.push_back(faults[j]);
      job = {.warnings = {one_line(faults[j] + "; skipped")}};
    }
    // A slip in the map may be why a file does not fit.
    if (fatal.empty() || rigs.size() + own_jobs() == jobs_.size())
      check_map(options_.compile.map, rigs);
    if (fatal.size() == 1) throw Error(fatal[0]);
    if (!fatal.empty())
      throw Error(fmt::format("{} files cannot be used. {}", fatal.size(), fmt::join(fatal, ". ")));
  }

  void gather() {
    Character& character = library_.character;
    std::vector<LibraryClip>& clips = library_.clips;
    std::map<const ClipRecipe*, LibraryClip> named;
    for (Job& job : jobs_) {
      add_warnings(job.warnings, character.warnings);
      std::move(job.bindings.begin(), job.bindings.end(), std::back_inserter(character.bindings));
      for (size_t c = 0; c < job.clips.size(); ++c)
        (job.wanted.empty() ? clips.emplace_back() : named[job.wanted[c]]) =
            std::move(job.clips[c]);
    }
    for (auto& [wanted, clip] : named) {
      const auto same = find_own(wanted->name);
      (same ? clips[*same] : clips.emplace_back()) = std::move(clip);
    }
    std::vector<ClipInfo*> infos;
    infos.reserve(clips.size());
    for (LibraryClip& clip : clips) infos.push_back(&clip.info);
    name_apart(infos, character.warnings);
  }

  std::optional<size_t> find_own(const std::string& name) const {
    for (size_t c = 0; c < own_jobs(); ++c) {
      if (own_[c].info.name == name) return c;
    }
    return std::nullopt;
  }

  void select() {
    std::vector<LibraryClip> kept;
    kept.reserve(options_.only.size());
    for (const std::string& name : options_.only)
      kept.push_back(
          library_.clips[find_among(library_.character.name, library_.clips, name).value()]);
    if (!kept.empty()) library_.clips = std::move(kept);
    for (const LibraryClip& clip : library_.clips) {
      if (common_.trim && common_.trim->from > 0 && clip.take.duration == 0)
        throw Error(fmt::format("{}: clip \"{}\" ends by {:g} s, so the trim leaves nothing of it",
                                clip.info.file, clip.info.name, common_.trim->from));
    }
  }

 private:
  const Recipe& recipe_;
  const LoadOptions& options_;
  bool for_export_;
  std::vector<std::filesystem::path>& read_;
  /// For the clips that have no table in the recipe.
  ClipEdit common_;
  ReadOptions reading_;
  std::shared_ptr<void> archives_ = zip::keep_archives_open();
  Library library_;
  /// The character's own clips, as they were read.
  std::vector<LibraryClip> own_;
  std::optional<Binder> binder_;
  std::vector<Job> jobs_;
  std::mutex progress_;
  size_t steps_ = 0;
};

}  // namespace loading

using loading::Job;
using loading::Loader;

Library run_recipe(const Recipe& recipe, const LoadOptions& options, bool for_export,
                   std::vector<std::filesystem::path>& read) {
  return Loader(recipe, options, for_export, read).run();
}

struct ClipLoader::State {
  explicit State(Recipe given) : recipe(std::move(given)) { loader.read_character(); }

  Recipe recipe;
  LoadOptions options;
  std::vector<std::filesystem::path> read;
  Loader loader{recipe, options, false, read};
  /// The last file of clips, and all that says which it is.
  std::tuple<std::filesystem::path, std::string, std::optional<float>, std::optional<float>,
             std::optional<UpAxis>, std::optional<ArrayLayout>>
      source;
  Job job;
  std::vector<LibraryClip> takes;
};

ClipLoader::ClipLoader(Recipe recipe) : state_(std::make_unique<State>(std::move(recipe))) {}
ClipLoader::~ClipLoader() = default;

const Character& ClipLoader::character() const { return state_->loader.character(); }

ClipLoader::Loaded ClipLoader::load(const ClipRecipe& wanted, const std::string& version) {
  State& state = *state_;
  const std::tuple source{wanted.file, version, wanted.unit, wanted.fps, wanted.up, wanted.layout};
  if (source != state.source) {
    Job fresh{wanted.file, {&wanted}};
    state.takes = state.loader.read_takes(fresh);
    state.job = std::move(fresh);
    state.source = source;
  }
  Job job{.file = wanted.file, .warnings = state.job.warnings, .rig = state.job.rig};
  state.loader.prepare_binder();
  const float duration = state.loader.make_wanted(job, state.takes, wanted);
  return {std::move(job.clips.back()), duration, std::move(job.warnings)};
}

}  // namespace sinew
