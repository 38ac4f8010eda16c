#!/bin/sh
# After install.sh, as root: starts NATS and Redis with new passwords and TLS, and "protosift serve".
#   set-up-servers.sh ADDRESS    the private IPv4 address of this machine, which workers will connect to
set -eu
address=${1:?give the private address of this machine}
settings=/etc/protosift

sh "$(dirname "$0")/../servers/certificates.sh" $settings "$address"
nats_password=$(openssl rand -hex 24)
redis_password=$(openssl rand -hex 24)
(
  umask 077
  cat >$settings/servers.env <<END
LISTEN_ADDRESS=$address
NATS_PASSWORD=$nats_password
REDIS_PASSWORD=$redis_password
REDIS_MAXMEMORY=$(awk '/^MemTotal/ { printf "%dkb", $2 / 2 }' /proc/meminfo)
END
  cat >$settings/client.env <<END
PROTOSIFT_NATS=tls://protosift:$nats_password@$address
PROTOSIFT_REDIS=rediss://protosift:$redis_password@$address
PROTOSIFT_TLS_CA=$settings/ca.pem
END
)

# The packages' own services would start at once, with no password.
systemctl mask nats-server redis-server
apt-get update
apt-get install -y nats-server redis-server
systemctl enable --now protosift-server@nats protosift-server@redis protosift-serve
