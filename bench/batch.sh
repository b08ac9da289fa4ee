#!/usr/bin/env bash
# Times `myriad batch` and `myriad render` as whole processes.
# usage: bench/batch.sh MYRIAD MODEL FOLDER [FLAG...]
#   MODEL is drawn from many sides; FOLDER holds the distinct small models; the flags go to every command.
#   POSES (4000), MODELS (600) and MOST_KB (1024) in the environment set the counts, and which files are small.
set -euo pipefail
export LC_ALL=C

if (($# < 3)); then
  sed -n '2,5s/^# //p' "$0" >&2
  exit 2
fi
myriad=$1 model=$2 folder=$3
shift 3
poses=${POSES:-4000} models=${MODELS:-600}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

json_text() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

# Runs a command, and prints its time and the rate of COUNT things.
timed() {
  local title=$1 count=$2 TIMEFORMAT='%R %U %S'
  shift 2
  { time "$@" >"$work/out" 2>"$work/err"; } 2>"$work/time" || {
    tail "$work/err" >&2
    return 1
  }
  awk -v title="$title" -v count="$count" '{
    printf "%-34s %5d in %6.2f s: %7.1f a second, %6.1f ms of CPU each\n", title, count, $1, count / $1, 1000 * ($2 + $3) / count
  }' "$work/time"
}

# time_batch TITLE NAME FLAG...: the jobs in NAME.jsonl
time_batch() {
  local title=$1 jobs=$work/$2.jsonl
  shift 2
  timed "$title" "$(wc -l <"$jobs")" "$myriad" batch "$jobs" --size 512x512 "$@"
  rm -r "$work/pictures"
}

file=$(json_text "$model")
for ((pose = 0; pose < poses; pose++)); do
  job="\"file\": $file, \"azimuth\": $((pose * 137 % 360)), \"elevation\": $((pose * 7 % 60))"
  name=$work/pictures/$pose
  echo "{$job, \"output\": \"$name.png\"}" >&3
  ((pose % 4)) || echo "{$job, \"output\": \"$name.png\", \"depth-output\": \"$name.pfm\", \"label-output\": \"$name-label.png\"}" >&4
done 3>"$work/poses.jsonl" 4>"$work/channels.jsonl"

small=()
while IFS= read -r -d '' found; do
  if "$myriad" inspect "$found" >/dev/null 2>&1; then
    small+=("$found")
  fi
done < <(find "$folder" -name '*.glb' -size "-$((${MOST_KB:-1024} + 1))k" -print0 | sort -z)
((${#small[@]})) || {
  echo "$folder has no small .glb files" >&2
  exit 1
}
# Each job gets a copy of its own, so that nothing that was read is used twice.
mkdir "$work/models"
for ((index = 0; index < models; index++)); do
  cp "${small[index % ${#small[@]}]}" "$work/models/$index.glb"
  echo "{\"file\": \"$work/models/$index.glb\", \"output\": \"$work/pictures/$index.png\"}"
done >"$work/models.jsonl"

"$myriad" devices "$@" | grep 'would be used'
for run in first second third; do
  timed "render, $run run" 1 "$myriad" render "$model" -o "$work/one.png" "$@"
done
time_batch "one model" poses "$@"
time_batch "one model, with depth and labels" channels "$@"
time_batch "copies of ${#small[@]} models" models "$@"
