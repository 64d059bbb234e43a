#include "experiment/sources.hpp"

#include <algorithm>
#include <fstream>

#include "core/fail.hpp"
#include "experiment/files.hpp"
#include "experiment/provenance.hpp"
#include "experiment/snapshot.hpp"

namespace semisup::experiment {
namespace {

using Path = std::filesystem::path;

bool is_plain_file(const Path& path) {
  std::error_code unreadable;
  return path != "-" && is_regular_file(path, unreadable);
}

/// The file among the places, or under them by as much of the end of its path as can be.
std::optional<Path> look_for(const Path& file, const std::vector<Path>& places) {
  std::optional<Path> found;
  Path end;
  for (Path rest = file; rest.has_filename() && rest.filename() != "..";
       rest = rest.parent_path()) {
    end = end.empty() ? rest.filename() : rest.filename() / end;
    const auto candidate = [&](const Path& place) {
      return place.filename() == end && is_plain_file(place) ? place : place / end;
    };
    const auto first = std::ranges::find_if(places, is_plain_file, candidate);
    if (first != places.end()) found = candidate(*first);
  }
  return found;
}

bool same_bytes(const Path& a, const Path& b) {
  std::ifstream first(a, std::ios::binary), second(b, std::ios::binary);
  using Bytes = std::istreambuf_iterator<char>;
  return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

/// A copy keeps its name, which tells its format and names a budget. It replaces nothing: if the
/// name is taken, it goes into a numbered folder.
Path copy_into(const Path& folder, const Path& file) {
  for (int n = 1;; ++n) {
    Path copy = (n == 1 ? folder : folder / std::to_string(n)) / file.filename();
    if (is_there(copy) && !(is_plain_file(copy) && same_bytes(file, copy))) continue;
    if (is_there(copy)) return copy;
    make_folder(copy.parent_path());
    std::error_code error;
    if (copy_file(file, copy, error)) return copy;
    const std::string cause = error.message();
    remove(copy, error);
    fail("cannot write {}: {}", copy.string(), cause);
  }
}

}  // namespace

std::vector<Path*> files_of(DataSource& source) {
  std::vector<Path*> all;
  all.reserve(source.files.size());
  for (Path& file : source.files) all.push_back(&file);
  for (Path& file : source.reading.label_files) all.push_back(&file);
  if (source.reading.graph) all.push_back(&*source.reading.graph);
  return all;
}

void find_data(Experiment& experiment, const Path& folder, std::vector<Path> places) {
  for (const Path& place : places) {
    if (!is_there(place)) fail("there is no {} to take the data from", place.string());
  }
  std::vector<Path> around{folder / "data", "."};
  for (Path above = absolute(folder / ".").lexically_normal(); above != around.back();
       above = above.parent_path()) {
    around.push_back(above);
  }
  std::vector<Path> found;
  std::vector<Path*> missing;
  for (DataSource& source : experiment.data) {
    for (Path* file : files_of(source)) {
      std::optional<Path> other = look_for(*file, places);
      // Only a hash shows that a file of the same name is the same data.
      const bool lost = *file != "-" && !is_there(*file);
      if (!other && lost && !source.hash.empty()) other = look_for(*file, around);
      if (other) *file = found.emplace_back(*other);
      if (!other && lost) missing.push_back(file);
    }
  }
  // Files of other names stand for the missing ones, in order.
  std::erase_if(places, [&](const Path& place) {
    return !is_plain_file(place) || std::ranges::count(found, place) > 0;
  });
  for (std::size_t i = 0; i < std::min(places.size(), missing.size()); ++i) *missing[i] = places[i];
}

Experiment with_files_in(const Path& folder, Experiment experiment) {
  for (DataSource& source : experiment.data) {
    for (Path& file : source.budgets.splits) {
      if (is_plain_file(file)) file = copy_into(folder / "splits" / "given", file);
    }
    if (source.generated) continue;
    const std::vector<Path*> files = files_of(source);
    const bool copyable = std::ranges::all_of(files, [](Path* it) { return is_plain_file(*it); });
    if (source.files.empty() || (experiment.copy_data && !copyable)) {
      const std::string name = slug(fmt::format("{:.20} {}", source.name, source.hash));
      source.files = {folder / "data" / (name + snapshot_extension)};
      source.reading = {};
      if (!experiment.copy_data) continue;
      make_folder(folder / "data");
      write_snapshot(source.files.front(), *source.dataset);
    } else if (experiment.copy_data) {
      for (Path* file : files) *file = copy_into(folder / "data", *file);
    }
  }
  return experiment;
}

}  // namespace semisup::experiment

namespace semisup {

Dataset DataSource::load(const Context& context) const {
  if (dataset) return *dataset;
  if (generated) {
    Dataset data{.problem = generate(generated->shape, generated->options)};
    data.schema.dimensions = data.problem.features.dimensions();
    data.schema.classes = experiment::class_names(data);
    return data;
  }
  DataSource own = *this;
  for (const std::filesystem::path* file : experiment::files_of(own)) {
    if (hash.empty() || *file == "-" || experiment::is_there(*file)) continue;
    const bool was_in_memory = file->extension() == experiment::snapshot_extension;
    fail("the data set '{}' (hash {}) needs the file {}, which is not at {}; give {} with {}{}",
         name, hash, file->filename().string(), file->lexically_normal().string(),
         was_in_memory ? "a table of the same rows" : "it or its folder", option("data"),
         was_in_memory
             ? ". The data was in memory, and a folder holds a copy only if one is asked for"
             : "");
  }
  if (files.size() == 1 && files.front().extension() == experiment::snapshot_extension) {
    return experiment::read_snapshot(files.front());
  }
  own.reading.keep_table = true;
  return read_datasets(files, own.reading, context);
}

}  // namespace semisup
