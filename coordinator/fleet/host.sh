# shellcheck shell=sh disable=SC2154
# What a launcher does on a host. It sends the values that these functions use, then this file, then one call.
# More input follows only after a message asks for it, since a shell may read ahead.
cache=$HOME/.cache/protosift/workers

say() {
  printf '\nprotosift %s\n' "$1"
}

# find_node [FIRST_CHOICE]
find_node() {
  for node in "$@" node "$cache/$node_name"; do
    "$node" -e "$node_check" </dev/null >/dev/null 2>&1 && return
  done
  return 1
}

make_cache() {
  mkdir -p "$cache" && chmod 700 "$cache" || exit
}

# Becomes the agent, or says what the host lacks.
start_agent() {
  if ! find_node; then
    unzips=$(command -v gzip >/dev/null && echo true || echo false)
    say "{\"lacksNode\": {\"platform\": \"$(uname -sm)\", \"unzips\": $unzips}}"
  elif [ -d "$cache/$build_name" ]; then
    exec "$node" "$cache/$build_name/dist/agent.js"
  fi
  say '{"lacksBuild": true}'
  exit
}

# start_job NODE ACCESS_FILE
start_job() {
  [ -d "$cache/$build_name" ] || { echo "this node does not see $cache; jobs need your shared home" >&2; exit 1; }
  find_node "$1" || { echo "no fit Node.js runs on this node; put one on the PATH that jobs inherit" >&2; exit 1; }
  exec "$node" "$cache/$build_name/dist/agent.js" "$2"
}

# put_node DRAFT_SUFFIX BYTES FILTER...
put_node() {
  make_cache
  draft=$cache/$node_name.part-$1 bytes=$2
  shift 2
  trap 'rm -f "$draft"' EXIT
  say '{"awaitsInput": true}'
  "$@" >"$draft" && [ "$(($(wc -c <"$draft")))" -eq "$bytes" ] && chmod 700 "$draft" || exit
  "$draft" -e '' || { echo "the copy of Node.js does not run" >&2; exit 1; }
  mv -f "$draft" "$cache/$node_name"
  exit
}

# put_build [NODE]
put_build() {
  make_cache
  [ -d "$cache/$build_name" ] && exit
  find_node "$@" && say '{"awaitsInput": true}' && exec "$node" --input-type=commonjs -e "$unpack" "$cache/$build_name"
  exit
}
