#include <myriad/dependencies.hpp>
#include <myriad/saving.hpp>

#include "formats/folder.hpp"

namespace myriad::test {
namespace {

namespace fs = std::filesystem;

TEST(SaveBytes, ReplacesTheFileBehindALinkAndLeavesNoDraft) {
  const Folder folder;
  fs::create_symlink("real.txt", folder / "link.txt");
  EXPECT_EQ(written_file(folder / "link.txt"), fs::weakly_canonical(folder / "real.txt"));
  save_bytes(bytes_of("first"), folder / "link.txt");
  save_bytes(bytes_of("second"), folder / "link.txt");
  EXPECT_EQ(formats::as_text(folder.read("real.txt")), "second");
  EXPECT_TRUE(fs::is_symlink(folder / "link.txt"));
  EXPECT_EQ(folder.count(), 2);
}

TEST(SaveBytes, ANewFileGetsThePermissionsOfTheOneThatItIsLike) {
  const Folder folder;
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("private.txt", bytes_of("secret")), owner_only);
  save_bytes(bytes_of("secret"), folder / "copy.txt", folder / "private.txt");
  EXPECT_EQ(fs::status(folder / "copy.txt").permissions(), owner_only);
}

TEST(FilesNamedBy, ListsTheBuffersAndImagesOfAModelAndNoneOfABrokenOne) {
  const Folder folder;
  const fs::path buffer = fs::canonical(folder.write("car.bin", bytes_of("1234")));
  const fs::path image = fs::canonical(folder.write("paint.png", bytes_of("1234")));
  const fs::path model =
      folder.write("car.gltf", bytes_of(R"({"buffers": [{"uri": "car.bin"}], "images": [{"uri": "paint.png"}]})"));
  EXPECT_THAT(files_named_by(model), testing::ElementsAre(buffer, image));
  Bytes padded = folder.read(utf8(model.filename()));
  padded.resize(padded.size() + 3);  // with zeros, as some writers do
  EXPECT_THAT(files_named_by(folder.write("padded.gltf", padded)), testing::ElementsAre(buffer, image));
  EXPECT_TRUE(files_named_by(folder.write("broken.gltf", bytes_of("{"))).empty());
}

}  // namespace
}  // namespace myriad::test
