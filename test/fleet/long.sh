#!/bin/sh
# Usage: npm run test:fleet [-- VITEST_ARGUMENT...]. The tests of a fleet that need root, or minutes.
# They have a network and mounts of their own, so nothing outside can reach their servers or be reached.
set -eu
for program in slurmctld slurmd sbatch munged ip curl; do
  command -v $program >/dev/null || { echo "run: apt install slurmctld slurmd slurm-client munge iproute2 curl" >&2; exit 2; }
done
tsx --eval "import('./test/support/ssh-hosts.ts').then(({ unpackSshd }) => unpackSshd())"
tsx --eval "import('./test/support/server-binaries.ts').then(({ setup }) => setup())"
exec unshare --net --mount sh -ec '
  ip link set lo up
  ip address add 192.0.2.1/32 dev lo
  exec vitest run --mode long --testTimeout 400000 "$@"' sh "$@"
