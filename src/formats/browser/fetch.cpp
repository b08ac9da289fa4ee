// The page's side of reading a file by URL.
#include <algorithm>
#include <map>
#include <myriad/fetch.hpp>

#include "formats/browser/reading.hpp"
#include "formats/document/fetching.hpp"
#include "formats/gltf/uri.hpp"
#include "geometry/browser/worker_message.hpp"

namespace myriad {
namespace {

using browser::Reading;
using browser::Wanted;
using formats::document::FileKind;

std::string name_in(std::string_view url) {
  if (url.starts_with("data:") || url.starts_with("blob:")) {
    return {};
  }
  url = url.substr(0, url.find_first_of("?#"));
  return formats::gltf::without_escapes(url.substr(url.find_last_of('/') + 1));
}

Reading checked(Reading& reading) {
  if (reading.fault) {
    throw Error{*reading.fault, reading.message};
  }
  return std::move(reading);
}

ModelData model_of(Reading& reading) { return checked(reading).model.value(); }

Image image_of(Reading& reading) { return checked(reading).image; }

Panorama panorama_of(Reading& reading) {
  std::vector<HdrImage> images = checked(reading).panorama;
  if (images.size() == 1) {
    return Panorama::equirectangular(std::move(images.front()));
  }
  std::array<HdrImage, 6> faces;
  std::ranges::move(images, faces.begin());
  return Panorama::cube(std::move(faces));
}

/// One Fetch as its tasks see it. They keep it alive, but not what the caller holds.
template <class Value>
class Job : public std::enable_shared_from_this<Job<Value>> {
 public:
  Job(std::string url, ReadOptions options) : url_{std::move(url)}, options_{std::move(options)} {}

  [[nodiscard]] Fetch<Value> hand_out() {
    const auto state = std::make_shared<typename Fetch<Value>::State>();
    state_ = state;
    return Fetch<Value>{state};
  }
  [[nodiscard]] std::string name() const { return options_.name.empty() ? name_in(url_) : options_.name; }

  /// Has a worker read the file at the URL, or one that it names. `overall` turns that task's progress into the job's.
  void read(Wanted wanted, const std::string& path, std::function<double(double)> overall,
            std::function<void(Reading&)> arrived) {
    const auto self = this->shared_from_this();
    const auto report = [self, overall = std::move(overall)](double done) {
      self->attempt([&] { self->report(overall(done)); });
      return !self->state_.expired();
    };
    const auto end = [self, arrived = std::move(arrived)](const std::optional<Error>& error) {
      self->attempt([&] {
        Reading reading = error ? Reading{error->code(), error->what()} : browser::ReceivedMessage{}.take<Reading>();
        arrived(reading);
      });
    };
    const browser::ReadRequest request{wanted, path, path.empty() ? name() : path, options_.limits};
    browser::start_task({"read_file", url_, options_.root.string(), report, end},
                        browser::WorkerMessage{request}.parts());
  }

  void give(Value value) {
    report(1);
    end(std::move(value), {});
  }

 private:
  void report(double done) {
    done_ = std::max(done_, done);
    if (options_.on_progress && !options_.on_progress(done_)) {
      throw Error{ErrorCode::cancelled, "cancelled"};
    }
  }

  /// Does nothing once the job has ended or nobody wants it. An exception ends it.
  void attempt(const std::function<void()>& step) {
    try {
      if (!state_.expired()) {
        step();
      }
    } catch (const std::bad_alloc&) {
      end({}, std::make_exception_ptr(Error{ErrorCode::limit, "there is not enough memory for " + name()}));
    } catch (...) {
      end({}, std::current_exception());
    }
  }

  void end(std::optional<Value> value, const std::exception_ptr& error) {
    if (const auto state = std::exchange(state_, {}).lock()) {
      state->value = std::move(value);
      state->error = error;
      if (state->on_end) {
        state->on_end();
      }
    }
  }

  std::string url_;
  ReadOptions options_;
  std::weak_ptr<typename Fetch<Value>::State> state_;
  double done_ = 0;
};

template <class Value>
Fetch<Value> fetch_one(const std::string& url, const ReadOptions& options, Wanted wanted, Value (*value_of)(Reading&)) {
  const auto job = std::make_shared<Job<Value>>(url, options);
  Fetch<Value> fetch = job->hand_out();
  job->read(wanted, {}, std::identity{}, [job, value_of](Reading& reading) { job->give(value_of(reading)); });
  return fetch;
}

/// Gathers all that a document and its prefabs name, and then reads it.
class DocumentFiles : public std::enable_shared_from_this<DocumentFiles> {
 public:
  DocumentFiles(std::shared_ptr<Job<SceneFile>> job, OpenOptions options, formats::Bytes document)
      : job_{std::move(job)}, options_{std::move(options)}, document_{std::move(document)} {
    options_.read.on_progress = {};
  }

  void start() { follow(document_); }

 private:
  static constexpr double first_share = 0.1;

  void follow(formats::ByteSpan naming) {
    std::vector<formats::document::NamedFile> named;
    try {
      named = naming.empty() ? named : formats::document::named_files(naming, options_);
    } catch (const Error&) {
      named.clear();  // reading raises it again, with the file's name
    }
    for (const auto& [kind, path] : named) {
      if (files_.try_emplace({kind, path}).second) {
        request(kind, path);
      }
    }
    if (arrived_ == files_.size()) {
      finish();
    }
  }

  void request(FileKind kind, const std::string& path) {
    constexpr std::array wanted{Wanted::bytes, Wanted::model, Wanted::image, Wanted::panorama};
    const auto self = shared_from_this();
    const auto overall = [self](double done) {
      const double files_done = (static_cast<double>(self->arrived_) + done) / static_cast<double>(self->files_.size());
      return first_share + ((1 - first_share) * files_done);
    };
    job_->read(wanted.at(static_cast<std::size_t>(kind)), path, overall, [self, kind, path](Reading& reading) {
      const Reading& kept = self->files_[{kind, path}] = std::move(reading);
      ++self->arrived_;
      self->follow(kept.bytes);
    });
  }

  void finish() {
    const auto file = [this](FileKind kind, const std::string& path) -> Reading& { return files_.at({kind, path}); };
    const formats::document::Fetchers fetchers{
        [&](const std::string& path) { return checked(file(FileKind::prefab, path)).bytes; },
        [&](const std::string& path) { return model_of(file(FileKind::model, path)); },
        [&](const std::string& path) { return image_of(file(FileKind::image, path)); },
        [&](const std::string& path) { return panorama_of(file(FileKind::panorama, path)); }};
    job_->give(formats::document::read_document(std::move(document_), job_->name(), fetchers, options_));
  }

  std::shared_ptr<Job<SceneFile>> job_;
  OpenOptions options_;
  formats::Bytes document_;
  std::map<std::pair<FileKind, std::string>, Reading> files_;
  std::size_t arrived_ = 0;
};

}  // namespace

Fetch<ModelData> fetch_model(const std::string& url, const ReadOptions& options) {
  return fetch_one(url, options, Wanted::model, model_of);
}

Fetch<Image> fetch_image(const std::string& url, const ReadOptions& options) {
  return fetch_one(url, options, Wanted::image, image_of);
}

Fetch<Panorama> fetch_panorama(const std::string& url, const ReadOptions& options) {
  return fetch_one(url, options, Wanted::panorama, panorama_of);
}

Fetch<SceneFile> fetch_scene_file(const std::string& url, const OpenOptions& options) {
  const auto job = std::make_shared<Job<SceneFile>>(url, options.read);
  Fetch<SceneFile> fetch = job->hand_out();
  job->read(Wanted::model_or_document, {}, std::identity{}, [job, options](Reading& reading) {
    if (reading.model) {
      job->give({.model = model_of(reading)});
    } else {
      std::make_shared<DocumentFiles>(job, options, checked(reading).bytes)->start();
    }
  });
  return fetch;
}

}  // namespace myriad
