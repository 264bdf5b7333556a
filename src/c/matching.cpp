#include "c/boundary.hpp"
#include "sinew/locomotion/feature_index.hpp"

using namespace sinew;
using namespace sinew::c;

struct SinewIndex {
  FeatureIndex index;
};

namespace {

const MatchingReport* report_of(const SinewDescription* description) {
  return description != nullptr && description->walking ? description->walking->matching()
                                                        : nullptr;
}

}  // namespace

size_t sinew_description_range_count(const SinewDescription* description) {
  return report_of(description) != nullptr ? report_of(description)->ranges.size() : 0;
}

SinewStatus sinew_description_range(const SinewDescription* description, size_t index,
                                    SinewRange* range) {
  return guard([&] {
    require(index < sinew_description_range_count(description),
            "the description has no such range");
    const auto& [clip, seconds, why, tag, favour] = report_of(description)->ranges[index];
    *given(range) = {description->actor.character().clip_info[clip].name.c_str(),
                     seconds.from,
                     seconds.to,
                     why.c_str(),
                     tag.c_str(),
                     favour};
  });
}

const char* sinew_description_missing(const SinewDescription* description, size_t index) {
  const MatchingReport* const report = report_of(description);
  return report != nullptr && index < report->missing.size() ? report->missing[index].c_str()
                                                             : nullptr;
}

SinewStatus sinew_walker_prefer(SinewWalker* walker, const char* tag) {
  return guard([&] {
    Locomotion& locomotion = given(walker)->locomotion;
    locomotion.prefer(text(tag).empty()
                          ? std::nullopt
                          : std::optional(locomotion.description().tag_id(tag).value()));
  });
}

SinewStatus sinew_walker_matched(const SinewWalker* walker, SinewPoint* paths,
                                 SinewMatchedFrame* frame) {
  return guard([&] {
    const std::optional<MatchedFrame> own = given(walker)->locomotion.matched();
    *given(frame) = {};
    if (!own) return;
    const Character& character = walker->locomotion.description().actor().character();
    *frame = {character.clip_info[own->clip].name.c_str(), own->time, own->mirrored ? 1 : 0};
    for (size_t p = 0; paths != nullptr && p < own->wanted.size(); ++p) {
      paths[p] = to_c(own->wanted[p]);
      paths[p + own->wanted.size()] = to_c(own->matched[p]);
    }
  });
}

SinewStatus sinew_index_create(const float* rows, size_t count, size_t dimensions,
                               const float* penalties, SinewIndex** index) {
  return guard([&] {
    SinewIndex*& result = *given(index);
    require(count <= UINT32_MAX && dimensions <= FeatureIndex::max_dimensions,
            "an index has at most four billion rows, of 256 features");
    result = new SinewIndex{FeatureIndex(items(rows, count * dimensions), dimensions,
                                         items(penalties, penalties != nullptr ? count : 0))};
  });
}

void sinew_index_free(SinewIndex* index) { delete index; }

SinewStatus sinew_index_nearest(const SinewIndex* index, const float* queries, size_t count,
                                float max_cost, size_t skip_begin, size_t skip_end, int64_t* rows,
                                float* costs) {
  return guard([&] {
    const size_t dimensions = given(index)->index.dimensions();
    for (size_t q = 0; q < count; ++q) {
      const std::optional<FeatureMatch> found = index->index.nearest(
          {given(queries) + q * dimensions, dimensions}, {max_cost, skip_begin, skip_end});
      given(rows)[q] = found ? static_cast<int64_t>(found->row) : -1;
      given(costs)[q] = found.value_or(FeatureMatch{0, forever}).cost;
    }
  });
}
