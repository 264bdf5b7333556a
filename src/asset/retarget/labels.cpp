#include "asset/retarget/labels.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "runtime/text.hpp"

namespace sinew::retarget {
namespace {

using Words = std::vector<std::string>;
using Texts = std::initializer_list<std::string_view>;

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

bool among(std::string_view word, Texts texts) {
  return std::find(texts.begin(), texts.end(), word) != texts.end();
}

std::string joined(const Words& words) {
  std::string letters;
  for (const std::string& word : words) letters += word;
  return letters;
}

/// MMD's names, which are Japanese. Where one starts with another, the longer comes first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 41> mmd_words{
    {{"左", "left"},
     {"右", "right"},
     {"下半身", "hips"},
     {"上半身", "spine"},
     {"首", "neck"},
     {"頭", "head"},
     {"両目", "eyes"},
     {"目", "eye"},
     {"あご", "jaw"},
     {"肩", "shoulder"},
     {"腕捩", "upperarm twist"},
     {"手捩", "forearm twist"},
     {"腕", "upperarm"},
     {"ひじ", "elbow"},
     {"肘", "elbow"},
     {"手首", "wrist"},
     {"親指", "thumb"},
     {"人指", "index"},
     {"人差指", "index"},
     {"中指", "middle"},
     {"薬指", "ring"},
     {"小指", "little"},
     {"足首", "ankle"},
     {"足先", "toe"},
     {"つま先", "toe"},
     {"足", "thigh"},
     {"ひざ", "knee"},
     {"膝", "knee"},
     {"先", "tip"},
     {"捩", "twist"},
     {"ＩＫ", "ik"},
     {"ダミー", "dummy"},
     {"キャンセル", "helper"},
     {"髪", "hair"},
     {"袖", "sleeve"},
     {"スカート", "skirt"},
     {"ｽｶｰﾄ", "skirt"},
     {"０", "0"},
     {"１", "1"},
     {"２", "2"},
     {"３", "3"}}};

/// Returns a name without its namespace, and with MMD's words in English.
std::string in_english(std::string_view name) {
  name.remove_prefix(name.find_last_of(":|") + 1);
  std::string english;
  while (!name.empty()) {
    const bool ascii = static_cast<unsigned char>(name[0]) < 0x80;
    const auto* const word =
        ascii ? mmd_words.end()
              : std::find_if(mmd_words.begin(), mmd_words.end(),
                             [&](const auto& entry) { return name.starts_with(entry.first); });
    english +=
        word == mmd_words.end() ? std::string(1, name[0]) : ' ' + std::string(word->second) + ' ';
    name.remove_prefix(word == mmd_words.end() ? 1 : word->first.size());
  }
  return english;
}

std::optional<size_t> last_number(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  name = name.substr(0, name.find_last_of(digits) + 1);
  name.remove_prefix(name.find_last_not_of(digits) + 1);
  size_t number = 0;
  const bool read =
      std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc{};
  return read ? std::optional(number) : std::nullopt;
}

/// "LHipJoint_01" is "l", "hip" and "joint".
Words split(std::string_view name) {
  Words words;
  for (size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const char before = i > 0 ? name[i - 1] : ' ';
    if (!is_upper(c) && !is_lower(c)) continue;
    const bool goes_on = is_lower(c)
                             ? is_lower(before) || is_upper(before)
                             : is_upper(before) && !(i + 1 < name.size() && is_lower(name[i + 1]));
    if (!goes_on) words.emplace_back();
    words.back() += c;
  }
  for (std::string& word : words) word = lower_case(word);
  return words;
}

/// Takes the side out of a word that has one.
std::optional<size_t> take_side(std::string& word) {
  // Acclaim's skeletons run it together with the part: "lfemur".
  const bool glued =
      word.size() > 1 &&
      among(word.substr(1),
            {"clavicle", "collar", "shoulder", "shldr", "humerus", "arm",   "upperarm", "forearm",
             "elbow",    "radius", "wrist",    "hand",  "hip",     "thigh", "femur",    "leg",
             "knee",     "shin",   "calf",     "tibia", "ankle",   "foot",  "toe",      "toes"});
  for (const size_t side : {0U, 1U}) {
    const std::string_view full = side == 0 ? "left" : "right";
    if (const size_t at = word.find(full); at != std::string::npos) {
      word.erase(at, full.size());
    } else if (word == (side == 0 ? "lf" : "rt")) {
      word.clear();
    } else if (word.starts_with(full[0]) && (word.size() == 1 || glued)) {
      word.erase(0, 1);
    } else {
      continue;
    }
    return side;
  }
  return std::nullopt;
}

Part part_of(const Label& label) {
  const std::string letters = joined(label.words);
  const auto ends = [&](Texts texts) {
    return std::any_of(texts.begin(), texts.end(),
                       [&](std::string_view text) { return letters.ends_with(text); });
  };
  if (label.has({"hair", "skirt", "sleeve", "coat", "cloth", "ribbon", "weapon", "slot", "armor"}))
    return Part::accessory;
  if (ends({"hand", "wrist", "fist"})) return Part::hand;
  if (ends({"foot", "ankle"})) return Part::foot;
  if (label.has({"toe"}) || ends({"ball"})) return Part::toe;
  if (label.has({"forearm", "lowerarm", "lowarm", "loarm", "armlow", "elbow", "radius"}) ||
      ends({"fore"}))
    return Part::lower_arm;
  if (label.has({"upperarm", "uparm", "armup", "humerus", "shldr", "bicep"}))
    return Part::upper_arm;
  if (label.has({"shin", "calf", "knee", "lowerleg", "lowleg", "loleg", "leglow", "tibia"}))
    return Part::lower_leg;
  if (label.has({"thigh", "upperleg", "upleg", "legup", "femur"})) return Part::upper_leg;
  if (label.has({"clavicle", "collar", "scapula"})) return Part::collar;
  if (ends({"shoulder"})) return Part::shoulder;
  if (ends({"arm"})) return Part::arm;
  if (ends({"leg"})) return Part::leg;
  if (ends({"head"})) return Part::head;
  if (ends({"eye"})) return Part::eye;
  if (ends({"jaw", "jawroot"})) return Part::jaw;
  if (label.has({"neck"})) return Part::neck;
  if (ends({"hip", "hips", "pelvis"})) return Part::hips;
  if (label.has({"spine", "chest", "abdomen", "torso", "waist"})) return Part::spine;
  return letters.starts_with("tail") ? Part::tail : Part::none;
}

Label read_label(Words words) {
  Label label;
  for (std::string& word : words) {
    if (const std::optional<size_t> side = take_side(word)) label.side = side;
    if (among(word, {"twist", "roll", "tweak"})) {
      label.twist = true;
    } else if (word == "share") {
      label.halfway = true;
    } else if (among(word, {"ik", "fk", "pole", "target", "mch", "org", "ctrl", "control", "scale",
                            "bck", "fwd", "corrective", "helper", "dummy", "socket"})) {
      label.control = true;
    } else if (among(word, {"end", "nub", "tip", "top", "site", "leaf"})) {
      label.tip = true;
    } else if (!among(word, {"", "armature", "bone", "joint", "jnt", "def", "bind", "bend",
                             "stretch", "x"})) {
      label.words.push_back(std::move(word));
    }
  }
  label.control = label.control || label.has({"control"});
  label.twist = (label.twist || label.has({"twist"})) && !label.control;
  label.part = part_of(label);
  const std::array named{label.has({"thumb"}), label.has({"index"}), label.has({"mid"}),
                         label.has({"ring"}), label.has({"pinky", "little", "small"})};
  if (const auto* const found = std::find(named.begin(), named.end(), true); found != named.end())
    label.finger = found - named.begin();
  return label;
}

/// Takes off the first or the last word that more than half of the bones share, unless it names a
/// side or a part. Returns whether there was one.
bool drop_shared_word(const Skeleton& skeleton, std::vector<Words>& names, bool last) {
  const auto end_of = [&](Words& words) { return last ? words.end() - 1 : words.begin(); };
  std::map<std::string, size_t> uses;
  size_t bones = 0;
  for (size_t j = 0; j < names.size(); ++j) {
    if (!skeleton.joints()[j].bone) continue;
    ++bones;
    if (names[j].size() > 1) ++uses[*end_of(names[j])];
  }
  for (const auto& [word, count] : uses) {
    if (2 * count <= bones) continue;
    const Label alone = read_label({word});
    if (alone.side || alone.part != Part::none) return false;
    for (Words& words : names) {
      if (words.size() > 1 && *end_of(words) == word) words.erase(end_of(words));
    }
    return true;
  }
  return false;
}

}  // namespace

bool Label::has(Texts texts) const {
  const std::string letters = joined(words);
  return std::any_of(texts.begin(), texts.end(), [&](std::string_view text) {
    return letters.find(text) != std::string::npos;
  });
}

std::vector<Label> read_labels(const Skeleton& skeleton) {
  constexpr int max_shared_words = 8;
  std::vector<Words> names;
  std::vector<std::optional<size_t>> numbers;
  for (const Joint& joint : skeleton.joints()) {
    const std::string name = in_english(joint.name);
    names.push_back(split(name));
    numbers.push_back(last_number(name));
  }
  for (const bool last : {false, true}) {
    for (int i = 0; i < max_shared_words && drop_shared_word(skeleton, names, last);) ++i;
  }
  std::vector<Label> labels;
  labels.reserve(names.size());
  for (size_t j = 0; j < names.size(); ++j)
    labels.emplace_back(read_label(std::move(names[j]))).number = numbers[j];
  return labels;
}

}  // namespace sinew::retarget
