// As much of PKWARE's APPNOTE as 3MF uses: stored and deflated files, with or without ZIP64.
#include <zlib.h>

#include <algorithm>

#include "formats/assimp/cursor.hpp"
#include "formats/assimp/screening.hpp"
#include "formats/text.hpp"

namespace myriad::formats::assimp {
namespace {

constexpr const char* kind = "zip archive";
constexpr std::string_view file_mark = "PK\x03\x04";
constexpr std::string_view entry_mark = "PK\x01\x02";
constexpr std::string_view end_mark = "PK\x05\x06";
constexpr std::uint32_t too_large = 0xffffffff;

struct Entry {
  std::string name{};
  std::uint16_t flags = 0;
  std::uint16_t method = 0;
  std::uint32_t checksum = 0;
  std::uint64_t packed = 0;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;
};

std::uint32_t checksum_of(std::string_view data) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size()));
}

std::uint64_t directory_start(std::string_view file) {
  const std::size_t end = file.rfind(end_mark);
  if (end == file.npos) {
    fail(ErrorCode::bad_file, "the zip archive is cut short: it has no list of its files");
  }
  if (end >= 20 && file.substr(end - 20).starts_with("PK\x06\x07")) {
    Cursor record{file, kind, Cursor{file, kind, end - 12}.take<std::uint64_t>()};
    record.skip(48);
    return record.take<std::uint64_t>();
  }
  return Cursor{file, kind, end + 16}.take<std::uint32_t>();
}

Entry take_entry(Cursor& list) {
  list.skip(4);
  Entry entry{.flags = list.take<std::uint16_t>(), .method = list.take<std::uint16_t>()};
  list.skip(4);
  entry.checksum = list.take<std::uint32_t>();
  entry.packed = list.take<std::uint32_t>();
  entry.size = list.take<std::uint32_t>();
  const auto [name, extras, comment] = list.take<std::array<std::uint16_t, 3>>();
  list.skip(8);
  entry.offset = list.take<std::uint32_t>();
  entry.name = list.text(name);
  for (Cursor fields{list.text(extras), kind}; fields.left() >= 4;) {
    const auto [id, size] = fields.take<std::array<std::uint16_t, 2>>();
    Cursor field{fields.text(size), kind};
    for (std::uint64_t* value : {&entry.size, &entry.packed, &entry.offset}) {
      *value = id == 1 && *value == too_large ? field.take<std::uint64_t>() : *value;
    }
  }
  list.skip(comment);
  return entry;
}

std::string unpack(std::string_view file, const Entry& entry) {
  if ((entry.flags & 1U) != 0 || (entry.method != 0 && entry.method != Z_DEFLATED)) {
    fail(ErrorCode::unsupported, "{} in the archive is encrypted, or packed in a way other than deflate",
         quote(entry.name));
  }
  Cursor local{file, kind, entry.offset};
  local.skip(26);
  const auto [name, extras] = local.take<std::array<std::uint16_t, 2>>();
  local.skip(std::uint64_t{name} + extras);
  const std::string_view packed = local.text(entry.packed);
  std::string data{entry.method == 0 ? packed : ""};
  if (entry.method == Z_DEFLATED) {
    data.resize(static_cast<std::size_t>(entry.size));
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(data.data());
    stream.avail_out = static_cast<uInt>(data.size());
    if (inflateInit2(&stream, -MAX_WBITS) == Z_OK) {
      inflate(&stream, Z_FINISH);
      inflateEnd(&stream);
    }
  }
  if (data.size() != entry.size || checksum_of(data) != entry.checksum) {
    fail(ErrorCode::bad_file, "{} in the archive is damaged: it does not match its checksum", quote(entry.name));
  }
  return data;
}

template <class... Numbers>
void put(std::string& file, Numbers... numbers) {
  ((file += as_text(std::as_bytes(std::span{&numbers, 1}))), ...);
}

}  // namespace

Archive unzip(std::string_view file, std::initializer_list<std::string_view> extensions, Reading& reading) {
  std::vector<Entry> entries;
  std::uint64_t unpacked = 0;
  for (Cursor list{file, kind, directory_start(file)}; list.text(4) == entry_mark;) {
    Entry entry = take_entry(list);
    const std::string name = lower_case(entry.name);
    if (std::ranges::any_of(extensions, [&](std::string_view extension) { return name.ends_with(extension); })) {
      reading.spend(entry.size);
      check_unpacked_size(file.size(), unpacked += std::min<std::uint64_t>(entry.size, too_large));
      if (unpacked >= too_large / 2 || entries.size() >= 0xfff0) {
        fail(ErrorCode::limit, "the archive is past the limit of 2 GiB in 65,000 files");
      }
      entries.push_back(std::move(entry));
    }
  }
  Archive archive;
  for (const Entry& entry : entries) {
    archive[entry.name] = unpack(file, entry);
  }
  return archive;
}

std::string zip(const Archive& archive) {
  using U16 = std::uint16_t;
  using U32 = std::uint32_t;
  constexpr U16 version = 20;
  std::string file;
  std::string list;
  for (const auto& [name, data] : archive) {
    const auto size = static_cast<U32>(data.size());
    std::string fields;
    put(fields, version, U32{}, U32{}, checksum_of(data), size, size, static_cast<U16>(name.size()), U16{});
    put(list += entry_mark, version);
    put(list += fields, U16{}, U32{}, U32{}, static_cast<U32>(file.size()));
    list += name;
    file.append(file_mark).append(fields).append(name).append(data);
  }
  const auto start = static_cast<U32>(file.size());
  const auto count = static_cast<U16>(archive.size());
  put(file.append(list).append(end_mark), U32{}, count, count, static_cast<U32>(list.size()), start, U16{});
  return file;
}

}  // namespace myriad::formats::assimp
