#!/bin/sh
# Installs Node.js, protosift and its systemd units on Debian or Ubuntu, and starts nothing. As root:
#   tar -xzOf TARBALL package/deploy/vm/install.sh | sh -s TARBALL
set -eu
tarball=$(realpath "$1")
node_version=v22.22.0
case $(uname -m) in
  aarch64) archive=node-$node_version-linux-arm64.tar.gz ;;
  *) archive=node-$node_version-linux-x64.tar.gz ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
curl -fsS --retry 5 --remote-name-all "https://nodejs.org/dist/$node_version/$archive" "https://nodejs.org/dist/$node_version/SHASUMS256.txt"
sha256sum --check --ignore-missing SHASUMS256.txt
tar -xzf "$archive" -C /usr/local --strip-components 1 --no-same-owner

/usr/local/bin/npm install --global --ignore-scripts --prefix /usr/local "$tarball"
cp /usr/local/lib/node_modules/protosift/deploy/vm/*.service /etc/systemd/system/
systemctl daemon-reload
