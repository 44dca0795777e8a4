# Usage: bash -p hook.bash <host> <event> <block|notify>
# `pawl init` sets the pawl_ variables and writes `withhold` above. Keep to what bash 3.2 has, and trust no PATH.
#
# Hosts run the tool when a hook crashes, hangs or prints nothing, so only two exit codes mean anything:
#   77  the reply is on stdout        78  the call is blocked, and the reason is on stderr
# The registered command takes any other as a failure. Node writes lines to descriptor 3:
#   0 <reply>      2 <reason to block>      e <why it could not start>      w (still waiting, and not hung)
# A long line comes as `+ <bytes>`, a newline and that many bytes, because `read` takes a system call for each byte of a line.

unset pawl_pid pawl_port pawl_ours pawl_theirs pawl_line pawl_payload pawl_more # the environment may have exported them
trap '' PIPE
pawl_locale=$LC_ALL # lengths are counted in bytes, under LC_ALL=C, but the caller's says which language to answer in

read_line() { # <descriptor> <seconds>
  read -r -u "$1" -t "$2" pawl_line || return
  [ "${pawl_line:0:2}" = "+ " ] || return 0
  local bytes=${pawl_line:2}
  pawl_line=$(command -p head -c "$bytes" <&"$1")
  [ ${#pawl_line} = "$bytes" ]
}

deliver() { # sets the status to exit with
  set -- "${pawl_line:0:1}" "${pawl_line:2}"
  case $1 in
    0) [ -z "$2" ] || printf '%s\n' "$2" || return; status=77 ;;
    2) printf '%s\n' "$2" >&2; status=78 ;;
    *) return 1 ;;
  esac
}

find_resident() {
  [ -f "$pawl_runtime/resident" ] && read -r pawl_pid pawl_port pawl_ours pawl_theirs <"$pawl_runtime/resident" &&
    kill -0 "$pawl_pid" || return
  # From inside a container, the same paths lead to other files.
  [ ! -e /proc/self/ns/mnt ] || [ "/proc/$pawl_pid/ns/mnt" -ef /proc/self/ns/mnt ]
}

# Fails unless that was all of the payload. Past so little, starting `head` is faster, and sending it could block.
read_start() {
  if [ "${BASH_VERSINFO[0]}" -ge 5 ]; then
    read -r -t 10 -N 1500 pawl_payload
  else
    IFS= read -r -t 10 -d '' -n 1500 pawl_payload
  fi
  [ $? = 1 ] || { pawl_more=yes; return 1; }
}

# Sets `pawl_line` to the resident's reply, or fails. resident/connection.ts has the protocol.
ask_resident() {
  {
    echo "$pawl_ours"
    [ -n "${pawl_payload+read}" ] || read_start || return
    read -r -t 1 -n 64 -u 4 pawl_line && [ "$pawl_line" = "$pawl_theirs" ] || return
    pawl_line=$$
    [ -e /proc/self/environ ] || { pawl_line=; LC_ALL=$pawl_locale; export -p; LC_ALL=C; }
    printf '%s\0' "$pawl_line" "$1" "$3" "$PWD" "$pawl_payload"
    while read_line 4 10; do
      [ "$pawl_line" = w ] || { [ "$pawl_line" != c ]; return; }
    done
    return 1
  } 4<>"/dev/tcp/127.0.0.1/$pawl_port" >&4
}

# Old versions of bash keep what they failed to write, and would put it in front of the next thing that they print.
drop_unsent() { echo >/dev/null; }

# The warm path starts no process, which would cost a fifth of its time. So each wait in it has a limit of its own,
# except for the rest of a long line, which the resident writes together with its length.
try_warm() {
  local LC_ALL=C
  { find_resident && ask_resident "$@"; } 2>/dev/null && deliver && exit $status
}

try_warm "$@"
drop_unsent

# Before 5.1, bash in POSIX mode cannot parse the `<(…)` below.
[ -z "${POSIXLY_CORRECT+set}" ] || { export "PAWL_HELD_POSIXLY_CORRECT=$POSIXLY_CORRECT"; unset POSIXLY_CORRECT; }

try_large() {
  local LC_ALL=C
  pawl_payload=$pawl_payload$(command -p head -c 16777217)
  ask_resident "$@" && printf '+ %s\n%s' ${#pawl_line} "$pawl_line" >&3 && exit
}

start_first_of() {
  for pawl_node; do
    [ -x "$pawl_node" ] && exec "$pawl_node" "$pawl_runtime/start.cjs" launcher "$pawl_home" "${pawl_args[@]}"
  done
}

work() { # whatever else can block runs here, under the one deadline below
  [ -z "$pawl_more" ] || { try_large "$@"; drop_unsent; echo w >&3; }
  [ -z "${pawl_payload+read}" ] || exec < <(exec 3>&-; printf %s "$pawl_payload")
  pawl_args=("$@")
  # A repository can set any variable. Node runs without these, and hands them on to its children.
  for pawl_name in ${!NODE_*} ${!OPENSSL_*}; do
    export "PAWL_HELD_$pawl_name=${!pawl_name}"
    unset "$pawl_name"
  done
  start_first_of "${pawl_nodes[@]}"
  # Every Node that `init` saw is gone. PATH is not ours to trust, so look where version managers keep theirs.
  start_first_of "$pawl_home"/{.nvm/versions/node/v,.volta/tools/image/node/}[2-9][0-9].*/bin/node
  start_first_of "$pawl_home"/{.asdf/installs/nodejs,.local/share/mise/installs/node}/[2-9][0-9].*/bin/node
  start_first_of "$pawl_home"/{.,.local/share/,Library/*/}fnm/node-versions/v[2-9][0-9].*/installation/bin/node
  echo "e Node.js is no longer at ${pawl_nodes[0]}" >&3
}

stop() { # SIGTERM first, so that Node can end its own children
  kill -TERM "$child" 2>/dev/null || return
  SECONDS=0
  while [ $SECONDS -lt 3 ] && read -r -t 3 _ <&3; do :; done
  kill -KILL "$child" 2>/dev/null
}

exec 3< <(work "$@" 3>&1 >/dev/null 2>&1)
child=$!
trap 'stop; exit 1' TERM INT HUP
LC_ALL=C
SECONDS=0

cause="it ended without an answer"
while read_line 3 "$pawl_deadline"; do
  case ${pawl_line:0:2} in
    w) SECONDS=0; continue ;;
    "e ") cause=${pawl_line:2}; break ;;
  esac
  deliver || { cause="its answer made no sense"; break; }
  read -r -t 1 _ <&3 # Node closes the line once the journal is written
  exit $status
done

[ $SECONDS -lt $((pawl_deadline - 1)) ] || cause="it gave no answer in $pawl_deadline seconds"
stop
printf 'Pawl failed: %s.\n' "$cause" >&2
withhold "$1" "$2" && exit 77
exit 1
