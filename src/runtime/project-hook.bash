# Usage, in the project's folder: bash -p .pawl/hook.bash <host> <event> <block|notify> [plugin]
# It exits with 77 when the reply is on stdout, and with 78 to block. The agents' settings take any other code as a failure.

pawl_host=$1 pawl_event=$2 pawl_mode=$3
pawl_runtimes=$HOME/.pawl/project-runtimes
unset pawl_id pawl_key pawl_text # the environment may have exported them

# Whether a file exists and holds some text.
holds() {
  [ -f "$1" ] && { IFS= read -r -d '' pawl_text <"$1"; [[ $pawl_text == *"$2"* ]]; }
}

# Whether a settings file starts Pawl for this event: through its launcher, or directly.
registers() {
  holds "$1" " $pawl_host $pawl_event $pawl_mode;" ||
    { { holds "$1" "pawl hook $pawl_host" || holds "$1" '.pawl\\hook.cjs'; } && holds "$1" "\"$pawl_event\""; }
}

# The command line of a process.
arguments_of() {
  [ -r "/proc/$1/cmdline" ] || { pawl_text=$(ps -ww -o args= -p "$1" 2>/dev/null); return; }
  pawl_text=
  while IFS= read -r -d '' pawl_key; do pawl_text="$pawl_text $pawl_key"; done <"/proc/$1/cmdline"
}

is_installed() { [ -f "$pawl_package/dist/build.json" ]; }

run_package() { NODE_OPTIONS='' node "$pawl_package/dist/cli.cjs" "$@"; }

is_session_start() { [[ $pawl_event == [sS]essionStart ]]; }

# 1. Whoever has Pawl for themselves keeps it, whatever its version, and this hook stands aside.
if runs_persons_own; then
  if is_session_start && is_installed; then run_package project-hook --beside "$pawl_host" </dev/null; else no_opinion; fi
  exit 77
fi

# 2. Otherwise Pawl runs from a copy of the package, which outlasts `rm -rf node_modules`. Its link to Node is made last.
if is_installed; then
  while IFS='"' read -r _ pawl_key _ pawl_id _ && [ "$pawl_key" != id ]; do :; done <"$pawl_package/dist/build.json"
  [ -x "$pawl_runtimes/$pawl_id/node" ] || [[ $OSTYPE == msys* || $OSTYPE == cygwin* ]] ||
    run_package project-hook </dev/null >/dev/null 2>&1
else
  pawl_id=latest
fi
if [ -x "$pawl_runtimes/$pawl_id/node" ]; then
  [ "$4" != plugin ] || { echo "$pawl_runtimes/$pawl_id/plugin.cjs"; exit 77; }
  . "$pawl_runtimes/$pawl_id/hook.bash"
  exit 1
fi

# 3. Where no copy can be made, as on Windows or in a home that is read-only, the package answers by itself.
if is_installed; then
  [ "$4" != plugin ] || { echo "$PWD/$pawl_package/dist/plugin.cjs"; exit 77; }
  run_package hook "$pawl_host"
  case $? in 0) exit 77 ;; 2) exit 78 ;; *) exit 1 ;; esac
fi

# 4. Nothing can be checked until the dependencies are installed, so that is the only call that may run.
IFS= read -r -d '' pawl_text
pawl_cd='(cd [^"\;&|<>$`(]+ && )?'
pawl_install='(npm (ci|install|i)|pnpm (install|i)|yarn( install)?|bun install)( --[a-z=-]+)*'
pawl_tail='( 2>&1)?( \| tail -(n )?[0-9]+)?'
pawl_command="\"command\": ?\"$pawl_cd$pawl_install$pawl_tail\""
if [ "$pawl_mode" = block ] && ! [[ $pawl_text =~ $pawl_command ]]; then
  [ "$4" = plugin ] || ! block_on_stdout || exit 77
  echo "$pawl_blocked" >&2
  exit 78
fi
if is_session_start; then ask_to_install; else no_opinion; fi
exit 77
