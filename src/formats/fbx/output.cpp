#include "formats/fbx/output.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "formats/fbx/record.hpp"

namespace sinew::fbx {
namespace {

constexpr int32_t version = 7400;
constexpr size_t head_size = 13;

// Autodesk's reader checks the file's ID and the footer against the creation time, by a rule that
// is not published. These three are known to go together, and they make the output repeatable.
constexpr std::string_view creation_time = "1970-01-01 10:00:00:000";
constexpr std::string_view file_id =
    "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
constexpr std::string_view footer_id =
    "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";
constexpr std::string_view footer_end =
    "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";

int32_t time_mode(float frame_rate) {
  for (const auto& [rate, mode] : {std::pair(120.0F, 1),
                                   {100.0F, 2},
                                   {60.0F, 3},
                                   {50.0F, 4},
                                   {48.0F, 5},
                                   {30.0F, 6},
                                   {25.0F, 10},
                                   {24.0F, 11}}) {
    if (std::abs(rate - frame_rate) < 0.01F) return mode;
  }
  constexpr int32_t custom = 14;
  return custom;
}

}  // namespace

void Entry::write_children(std::string& file) const {
  for (const std::unique_ptr<Entry>& child : children_) {
    const size_t start = file.size();
    file.append(head_size - 1, 0)
        .append(1, static_cast<char>(child->name_.size()))
        .append(child->name_)
        .append(child->values_);
    // Readers expect these two kinds to have a list, even an empty one.
    if (!child->children_.empty() || child->value_count_ == 0 || child->name_ == "AnimationLayer" ||
        child->name_ == "AnimationStack")
      child->write_children(file);
    if (file.size() > UINT32_MAX) throw Error("it is over the 4 GB that FBX 7.4 can hold");
    const std::array<uint32_t, 3> head{static_cast<uint32_t>(file.size()), child->value_count_,
                                       static_cast<uint32_t>(child->values_.size())};
    std::memcpy(&file[start], head.data(), sizeof head);
  }
  file.append(head_size, 0);
}

Output::Output(float frame_rate) {
  Entry& header = root_.add("FBXHeaderExtension");
  header.add("FBXHeaderVersion", 1003);
  header.add("FBXVersion", version);
  header.add("EncryptionType", 0);
  Entry& stamp = header.add("CreationTimeStamp");
  for (const auto& [name, value] : {std::pair("Version", 1000),
                                    {"Year", 1970},
                                    {"Month", 1},
                                    {"Day", 1},
                                    {"Hour", 10},
                                    {"Minute", 0},
                                    {"Second", 0},
                                    {"Millisecond", 0}})
    stamp.add(name, value);
  header.add("Creator", "Sinew");
  root_.add("FileId", Raw{file_id});
  root_.add("CreationTime", creation_time);
  root_.add("Creator", "Sinew");
  add_settings(frame_rate);
  Entry& documents = root_.add("Documents");
  documents.add("Count", 1);
  documents.add("Document", last_id_, "Scene", "Scene").add("RootNode", int64_t{0});
  root_.add("References");
  definitions_ = &root_.add("Definitions");
  objects_ = &root_.add("Objects");
  connections_ = &root_.add("Connections");
  takes_ = &root_.add("Takes");
  takes_->add("Current", "");
}

void Output::add_settings(float frame_rate) {
  Entry& settings = root_.add("GlobalSettings");
  settings.add("Version", 1000);
  Entry& properties = settings.add("Properties70");
  for (const auto& [name, value] : {std::pair("UpAxis", 1),
                                    {"UpAxisSign", 1},
                                    {"FrontAxis", 2},
                                    {"FrontAxisSign", 1},
                                    {"CoordAxis", 0},
                                    {"CoordAxisSign", 1}})
    properties.property(name, "int", "Integer", "", value);
  properties.property("UnitScaleFactor", "double", "Number", "", 1.0);
  properties.property("OriginalUnitScaleFactor", "double", "Number", "", 1.0);
  properties.property("TimeMode", "enum", "", "", time_mode(frame_rate));
  properties.property("CustomFrameRate", "double", "Number", "", double{frame_rate});
  counts_["GlobalSettings"] = 1;
}

Output::Made Output::add(const char* kind, const std::string& name, const char* label,
                         const char* subkind) {
  ++counts_[kind];
  const std::string full = name + std::string("\0\1", 2) + label;
  ++last_id_;
  return {last_id_, objects_->add(kind, last_id_, full, subkind)};
}

std::string Output::node_name(const std::string& wanted) {
  const auto key_of = [](std::string name) {
    std::erase_if(name, [](char c) { return std::strchr("[].:/", c) != nullptr; });
    std::replace_if(name.begin(), name.end(), [](unsigned char c) { return c <= ' '; }, '_');
    return name;
  };
  std::string stem = key_of(wanted).empty() ? "node" : wanted;
  int& uses = node_names_[key_of(stem)];
  if (uses++ == 0) return stem;
  while (!node_names_.emplace(key_of(stem) + '_' + std::to_string(uses), 1).second) ++uses;
  return stem + '_' + std::to_string(uses);
}

void Output::connect(int64_t part, int64_t owner) { connections_->add("C", "OO", part, owner); }

void Output::connect(int64_t part, int64_t owner, const char* property) {
  connections_->add("C", "OP", part, owner, property);
}

void Output::list_take(const std::string& name, int64_t ticks) {
  Entry& take = takes_->add("Take", name);
  take.add("FileName", name + ".tak");
  take.add("LocalTime", int64_t{0}, ticks);
  take.add("ReferenceTime", int64_t{0}, ticks);
}

std::string Output::finish() {
  int32_t total = 0;
  for (const auto& entry : counts_) total += entry.second;
  definitions_->add("Version", 100);
  definitions_->add("Count", total);
  for (const auto& [kind, count] : counts_)
    definitions_->add("ObjectType", kind).add("Count", count);

  const std::string_view number = bytes_of<int32_t>({&version, 1});
  std::string file(binary_magic);
  file.append("  \0\x1a\0", 5).append(number);
  root_.write_children(file);
  file.append(footer_id).append(4, 0);
  file.append(16 - file.size() % 16, 0).append(number).append(120, 0).append(footer_end);
  return file;
}

}  // namespace sinew::fbx
