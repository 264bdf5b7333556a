#include "cooked/takes.hpp"

#include "cooked/io.hpp"
#include "locomotion/roles/takes.hpp"
#include "runtime/require.hpp"

namespace sinew::cooked {
namespace {

constexpr std::string_view ranges_section = "ranges", tracks_section = "takes";

struct StoredRange {
  uint32_t clip = 0;
  ClipRange range;
};

struct StoredTrack {
  uint32_t clip = 0;
  uint64_t identity = 0;
  detail::TakeTrack track;
};

template <class Io>
void transfer(Io& io, std::vector<StoredRange>& ranges) {
  io.each(ranges, [&](StoredRange& stored) {
    ClipRange& range = stored.range;
    io(stored.clip, range.from, range.to, range.leave_out, range.tag, range.favour);
  });
}

template <class Io>
void transfer(Io& io, std::vector<StoredTrack>& tracks) {
  io.each(tracks, [&](StoredTrack& stored) {
    detail::TakeTrack& track = stored.track;
    io(stored.clip, stored.identity, track.frames, track.contacts[0], track.contacts[1],
       track.glitches, track.floor);
  });
}

template <class Stored>
void add_section(std::string_view name, std::vector<Stored> list, std::vector<Section>& sections) {
  if (list.empty()) return;
  Writer writer;
  transfer(writer, list);
  sections.push_back({std::string(name), std::move(writer.bytes)});
}

template <class Stored>
std::vector<Stored> read_section(std::string_view name, std::span<const Section> sections,
                                 const Character& character) {
  std::vector<Stored> list;
  for (const Section& section : sections) {
    if (Reader reader(section.bytes); section.name == name) transfer(reader, list);
  }
  for (const Stored& stored : list)
    require(stored.clip < character.clips.size(), "it describes a take that it does not have");
  return list;
}

}  // namespace

void write_takes(const Character& character, std::vector<Section>& sections) {
  std::vector<StoredRange> ranges;
  for (ClipId clip = 0; clip < character.clips.size(); ++clip) {
    for (const ClipRange& range : character.clip_info[clip].ranges) ranges.push_back({clip, range});
  }
  add_section(ranges_section, std::move(ranges), sections);
  std::vector<StoredTrack> tracks;
  for (const auto& [clip, identity, track] : detail::tracks_to_keep(character)) {
    if (is_sound(*track, character.clips[clip])) tracks.push_back({clip, identity, *track});
  }
  add_section(tracks_section, std::move(tracks), sections);
}

void read_ranges(std::span<const Section> sections, Character& character) {
  for (auto& [clip, range] : read_section<StoredRange>(ranges_section, sections, character))
    character.clip_info.at(clip).ranges.push_back(std::move(range));
}

void read_tracks(std::span<const Section> sections, const Character& character) {
  for (auto& [clip, identity, track] :
       read_section<StoredTrack>(tracks_section, sections, character)) {
    require(is_sound(track, character.clips[clip]), "what was measured of a take is out of range");
    adopt_track(character.clips[clip], identity, std::move(track));
  }
}

}  // namespace sinew::cooked
