#!/bin/sh
# Marks a class as a Slurm job array, and merges the shards when all have ended.
#
#   sh grade_on_slurm.sh SHARDS PATH --out DIR [other options of convlab grade]
#
# PATH, DIR and convlab itself must be on a file system that every node has. Set CONVLAB if the command is not in
# PATH, and CORES for each shard's cores. sbatch takes the rest from SBATCH_PARTITION, SBATCH_TIMELIMIT and the
# like. Where speed counts, set SBATCH_EXCLUSIVE=exclusive.
set -eu

# Slurm runs a copy of this script, which then has a role.
case "${CONVLAB_ROLE:-}" in
  shard) exec "$CONVLAB" grade "$@" --shard "$SLURM_ARRAY_TASK_ID/$CONVLAB_SHARDS" --jobs "$SLURM_CPUS_PER_TASK" ;;
  merge) exec "$CONVLAB" grade "$@" --merge ;;
esac

case "${1:-}" in
  '' | *[!0-9]*) echo "usage: sh $0 SHARDS PATH --out DIR [OPTION...]" >&2 && exit 2 ;;
esac
CONVLAB_SHARDS=$1
shift
CONVLAB=$(command -v "${CONVLAB:-convlab}") || { echo "convlab is not in PATH: set CONVLAB" >&2 && exit 2; }
export CONVLAB CONVLAB_SHARDS

array=$(CONVLAB_ROLE=shard sbatch --parsable --job-name=convlab-shard --array="1-$CONVLAB_SHARDS" \
  --cpus-per-task="${CORES:-4}" --mem-per-cpu=2G --output=convlab-%A-shard-%a.log "$0" "$@")
# After any ending, so that a failed shard is named in the merge's log.
merge=$(CONVLAB_ROLE=merge sbatch --parsable --job-name=convlab-merge --dependency="afterany:${array%%;*}" \
  --mem-per-cpu=2G --output=convlab-%j-merge.log "$0" "$@")
echo "The shards are job ${array%%;*}. The summary will be in convlab-${merge%%;*}-merge.log."
