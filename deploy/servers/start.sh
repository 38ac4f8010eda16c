#!/bin/sh
# Starts a server, with its data in the current folder: start.sh nats|redis
#
#   NATS_PASSWORD, REDIS_PASSWORD  of the user "protosift"; required
#   LISTEN_ADDRESS                 default 127.0.0.1
#   NATS_PORT, REDIS_PORT          default 4222 and 6379
#   REDIS_MAXMEMORY                such as 3gb; default no limit
#   TLS_FOLDER                     holds server.pem and server.key; the port then speaks TLS only
set -eu
here=$(dirname "$0")
address=${LISTEN_ADDRESS:-127.0.0.1}
tls=${TLS_FOLDER:-}

# Only characters that need no escaping in an address or in either server's configuration.
check_password() {
  case $2 in
    *[!A-Za-z0-9_-]*) ;;
    ????????????????*) return ;;
  esac
  echo "$1 must be 16 or more of A-Z a-z 0-9 _ -; make one with: openssl rand -hex 24" >&2
  exit 2
}

# A password goes through standard input, so that it is in no file, process list or server's environment.
nats_password=${NATS_PASSWORD:-}
redis_password=${REDIS_PASSWORD:-}
unset NATS_PASSWORD REDIS_PASSWORD

case ${1:-} in
  nats)
    check_password NATS_PASSWORD "$nats_password"
    exec nats-server --config /dev/stdin ${tls:+--tls --tlscert "$tls/server.pem" --tlskey "$tls/server.key"} <<END
LISTEN_ADDRESS: "$address"
NATS_PORT: ${NATS_PORT:-4222}
NATS_PASSWORD: "$nats_password"
$(cat "$here/nats.conf")
END
    ;;
  redis)
    check_password REDIS_PASSWORD "$redis_password"
    port=${REDIS_PORT:-6379}
    quote='"'
    exec redis-server "$here/redis.conf" - <<END
bind $address
port $port
maxmemory ${REDIS_MAXMEMORY:-0}
user protosift on >$redis_password ~protosift:* +@all -@dangerous +info
${tls:+port 0
tls-port $port
tls-auth-clients no
tls-cert-file $quote$tls/server.pem$quote
tls-key-file $quote$tls/server.key$quote}
END
    ;;
  *)
    echo "usage: start.sh nats|redis" >&2
    exit 2
    ;;
esac
