#include "cli/program.hpp"

namespace myriad::test {
namespace {

using StoredState = Program;

TEST_F(StoredState, BatchThatAnEarlierReleaseFinishedDrawsOnlyWhatHasChanged) {
  // The state names one folder, so runs of this test take turns.
  const Ran ran = shell("stored='" MYRIAD_SOURCE_DIR R"(/tests/stored' work=/tmp/myriad-stored-batch
    exec 9</tmp; flock 9
    rm -rf $work; mkdir $work; cp -R "$stored"/*.* "$stored"/batch/* $work; chmod -R u+w $work; cd $work
    while read -r time file; do touch -d "@$time" "$file"; done <times.txt
    "$myriad" batch jobs.jsonl $device | grep -o 'status":"[a-z]*' | cut -c 10 | tr -d '\n'
    touch fair.scene.myriad-*.hdr
    "$myriad" batch jobs.jsonl $device | grep -o 'status":"[a-z]*' | cut -c 10 | tr -d '\n'
    rm -rf $work)");
  EXPECT_EQ(ran.out, "sssssd") << ran.err;
}

}  // namespace
}  // namespace myriad::test
