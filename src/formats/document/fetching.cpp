// Gathers a document's files, and works out what it expands to before anything is built.
#include <fmt/format.h>

#include <algorithm>

#include "formats/document/contents.hpp"
#include "formats/document/decode.hpp"
#include "formats/document/dependencies.hpp"
#include "formats/folder_resolver.hpp"
#include "formats/json.hpp"
#include "formats/progress.hpp"

namespace myriad::formats::document {
namespace {

Nesting nesting_of(const ReadOptions& options) { return {.most = options.limits.nesting, .within_nodes = true}; }

/// The totals for a text with its prefabs expanded. They are doubles, which cannot overflow.
struct Expansion {
  double nodes = 0;
  double model_nodes = 0;
  double bytes = 0;

  void add(const Expansion& other, std::uint64_t copies) {
    nodes += other.nodes * static_cast<double>(copies);
    model_nodes += other.model_nodes * static_cast<double>(copies);
    bytes += other.bytes * static_cast<double>(copies);
  }
};

double nodes_of(const Fetched<ModelData>& fetched) {
  double count = 0;
  if (const ModelData* model = std::get_if<ModelData>(&fetched)) {
    for (const ModelData::Node& node : model->nodes) {
      count += static_cast<double>((1 + node.copies.size()) * std::max<std::size_t>(node.parts.size(), 1));
    }
  }
  return count;
}

class FileCollector {
 public:
  FileCollector(const Fetchers& fetch, const OpenOptions& options, Contents& contents)
      : fetch_{fetch}, options_{options}, contents_{contents} {}

  /// Depth first through the prefabs, without recursion.
  void run() {
    enter(*contents_.document, part_of(options_.read.on_progress, 0.4, 0.7));
    std::size_t fetched = 0;
    while (true) {
      Visit& visit = visits_.back();
      if (visit.next != visit.dependencies.files.end()) {
        ++fetched;
        report(options_.read.on_progress, 1 - (0.3 * 8 / static_cast<double>(fetched + 8)));
        step(visit);
        continue;
      }
      check_limits(visit);
      if (visits_.size() == 1) {
        contents_.nodes = static_cast<std::uint64_t>(visit.total.nodes);
        return;
      }
      expansions_[visit.source->prefab_path] = visit.total;
      visits_.pop_back();
    }
  }

 private:
  struct Visit {
    const Source* source;
    Dependencies dependencies;
    decltype(Dependencies::files)::const_iterator next{};
    Expansion total{};
  };

  void enter(const Source& source, const OnProgress& on_progress = {}) {
    Visit& visit = visits_.emplace_back(&source, find_dependencies(source.text, options_.assets, on_progress));
    visit.next = visit.dependencies.files.begin();
    visit.total = {static_cast<double>(visit.dependencies.nodes), 0, static_cast<double>(source.text.size())};
    check_limits(visit);
  }

  void check_limits(const Visit& visit) const {
    const ReadLimits& limits = options_.read.limits;
    const Json root = visit.source->text.root();
    if (const double nodes = visit.total.nodes + visit.total.model_nodes; nodes > static_cast<double>(limits.nodes)) {
      root.fail(ErrorCode::limit,
                "with its prefabs and models it has {} nodes, past the limit of {} (ReadLimits::nodes)", nodes,
                limits.nodes);
    }
    if (visit.total.bytes > static_cast<double>(limits.bytes)) {
      root.fail(ErrorCode::limit, "with its prefabs expanded it has {} bytes, past the limit of {} (ReadLimits::bytes)",
                visit.total.bytes, limits.bytes);
    }
  }

  /// Puts the place before an error. With `tolerant`, gives its message instead, if the file is only missing or broken.
  template <class Data>
  static Fetched<Data> fetch(const std::function<Data(const std::string&)>& get, const std::string& path, Json place,
                             bool tolerant) {
    const auto failed = [&](const Error& error) {
      if (!tolerant || is_fatal(error)) {
        place.fail(error.code(), "{}", error.what());
      }
      return std::string{error.what()};
    };
    try {
      return get(path);
    } catch (const Error& error) {
      return failed(error);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      return failed({ErrorCode::io, located("cannot read " + quote(path), error.what())});
    }
  }

  void open_prefab(const std::string& path, Json place) {
    if (contents_.prefabs.contains(path)) {
      std::string chain;
      for (const Visit& visit : visits_) {
        chain += !chain.empty() || visit.source->prefab_path == path ? quote(visit.source->prefab_path) + " > " : "";
      }
      place.fail("the prefab holds itself: {}{}", chain, quote(path));
    }
    if (visits_.size() > options_.read.limits.nesting) {
      place.fail(ErrorCode::limit, "prefabs nest more than {} deep (ReadLimits::nesting)",
                 options_.read.limits.nesting);
    }
    const std::shared_ptr<const Source> source{
        new Source{{std::get<Bytes>(fetch(fetch_.prefab, path, place, false)), path, nesting_of(options_.read)},
                   contents_.document->files,
                   path}};
    check_version(source->text.root());
    if (!source->text.root()["root"].is(Kind::object)) {
      place.fail("{} is no prefab: it has no object named \"root\"", quote(path));
    }
    contents_.prefabs[path] = source;
    enter(*source);
  }

  void step(Visit& visit) {
    const auto& [kind, path] = visit.next->first;
    const Dependencies::Use& use = visit.next->second;
    if (kind == FileKind::prefab) {
      const auto known = expansions_.find(path);
      if (known == expansions_.end()) {
        open_prefab(path, use.first);
        return;  // and come back to it
      }
      visit.total.add(known->second, use.copies);
    } else if (kind == FileKind::model) {
      if (!contents_.models.contains(path)) {
        contents_.models.emplace(path, fetch(fetch_.model, path, use.first, options_.placeholders));
      }
      visit.total.add({.model_nodes = nodes_of(contents_.models.at(path))}, use.copies);
    } else if (kind == FileKind::image && !contents_.images.contains(path)) {
      contents_.images.emplace(path, fetch(fetch_.image, path, use.first, true));
    } else if (kind == FileKind::panorama && !contents_.panoramas.contains(path)) {
      contents_.panoramas.emplace(path, fetch(fetch_.panorama, path, use.first, true));
    }
    ++visit.next;
  }

  const Fetchers& fetch_;
  const OpenOptions& options_;
  Contents& contents_;
  std::deque<Visit> visits_;
  std::map<std::string, Expansion> expansions_;  // of the prefabs that are done
};

}  // namespace

bool is_document(ByteSpan bytes) {
  const std::string_view text = from_first_token(as_text(bytes));
  if (!text.starts_with('{')) {
    return false;
  }
  // Only glTF has an "asset" at the top, and it has no "version" there.
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    depth += letter == '{' || letter == '[' ? 1 : 0;
    depth -= letter == '}' || letter == ']' ? 1 : 0;
    if (letter != '"') {
      continue;
    }
    const std::size_t start = ++at;
    while (at < text.size() && text[at] != '"') {
      at += text[at] == '\\' ? 2 : 1;
    }
    const std::string_view word = text.substr(start, at - start);
    if (depth == 1 && at < text.size() && (word == "asset" || word == "version") &&
        from_first_token(text.substr(at + 1)).starts_with(':')) {
      return word == "version";
    }
  }
  return true;
}

SceneFile read_document(Bytes bytes, const std::string& name, const Fetchers& fetch, const OpenOptions& options) {
  const ReadOptions& read = options.read;
  report(read.on_progress, 0);
  const auto contents = std::make_shared<Contents>();
  contents->document = std::shared_ptr<const Source>{new Source{
      {std::move(bytes), name, nesting_of(read), part_of(read.on_progress, 0, 0.4)}, std::make_shared<FileSet>()}};
  const Json root = contents->document->text.root();
  check_version(root);
  Reading reading;
  reading.quiet = true;
  const HeadRecord head = decode_head(reading, root).record;
  contents->up = head.up;
  contents->turned_models = {head.turned_models.begin(), head.turned_models.end()};
  contents->metres_per_unit = head.metres_per_unit;
  FileCollector{fetch, options, *contents}.run();
  report(read.on_progress, 1);
  return {.document = contents, .scene_options = {head.up, head.metres_per_unit}};
}

std::vector<NamedFile> named_files(ByteSpan bytes, const OpenOptions& options) {
  const JsonFile text{as_text(bytes), options.read.name, nesting_of(options.read)};
  std::vector<NamedFile> files;
  for (const auto& entry : find_dependencies(text, options.assets).files) {
    files.push_back({entry.first.first, entry.first.second});
  }
  return files;
}

}  // namespace myriad::formats::document
