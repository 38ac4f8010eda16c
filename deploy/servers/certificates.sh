#!/bin/sh
# Makes a private authority, and a server and a client certificate that it signs, all valid for two years:
#   certificates.sh FOLDER NAME_OR_ADDRESS...
set -eu
[ $# -ge 2 ] || { echo "usage: certificates.sh FOLDER NAME_OR_ADDRESS..." >&2; exit 2; }
mkdir -p "$1"
cd "$1"
shift
[ ! -e ca.pem ] || { echo "$PWD already holds an authority" >&2; exit 2; }

names=
for name; do
  case $name in
    *:*) kind=IP ;;
    *[!0-9.]*) kind=DNS ;;
    *) kind=IP ;;
  esac
  names=${names:+$names,}$kind:$name
done

# issue NAME EXTENSIONS SIGNING_OPTION...
issue() {
  name=$1
  printf '%b\n' "$2" >"$name.extensions"
  shift 2
  (umask 077 && openssl ecparam -name prime256v1 -genkey -noout -out "$name.key")
  openssl req -new -key "$name.key" -subj "/CN=protosift $name" |
    openssl x509 -req -sha256 -days 730 -set_serial "0x$(openssl rand -hex 8)" -extfile "$name.extensions" -out "$name.pem" "$@"
  rm "$name.extensions"
}

issue ca 'basicConstraints=critical,CA:TRUE\nkeyUsage=keyCertSign' -signkey ca.key
issue server "extendedKeyUsage=serverAuth\nsubjectAltName=$names" -CA ca.pem -CAkey ca.key
issue client 'extendedKeyUsage=clientAuth' -CA ca.pem -CAkey ca.key
