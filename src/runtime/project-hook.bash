# Usage, in the project's folder: bash -p .pawl/hook.bash <host> <event> <block|notify> [plugin]
# It exits with 77 when the reply is on stdout, and with 78 to block. The agents' settings take any other code as a failure.

pawl_host=$1 pawl_event=$2 pawl_mode=$3
pawl_runtimes=$HOME/.pawl/project-runtimes

# Whether a file exists and holds some text.
holds() {
  local text
  [ -f "$1" ] && { IFS= read -r -d '' text <"$1"; [[ $text == *"$2"* ]]; }
}

# Whether a settings file starts Pawl for this event: through its launcher, or directly.
registers() {
  holds "$1" " $pawl_host $pawl_event $pawl_mode;" ||
    { { holds "$1" "pawl hook $pawl_host" || holds "$1" '.pawl\\hook.cjs'; } && holds "$1" "\"$pawl_event\""; }
}

# Whether the command line of a process matches a regular expression.
was_started_with() {
  local word line=
  if [ -r "/proc/$1/cmdline" ]; then
    while IFS= read -r -d '' word; do line="$line $word"; done <"/proc/$1/cmdline"
  else
    line=$(ps -ww -o args= -p "$1" 2>/dev/null)
  fi
  [[ $line =~ $2 ]]
}

is_installed() { [ -f "$pawl_package/dist/build.json" ]; }

read_build_id() {
  local key
  while IFS='"' read -r _ key _ pawl_id _ && [ "$key" != id ]; do :; done <"$pawl_package/dist/build.json"
}

run_package() {
  command -v node >/dev/null || { echo "Pawl needs Node.js, which is not on the PATH that the agent was started with." >&2; return 1; }
  NODE_OPTIONS='' node "$pawl_package/dist/cli.cjs" "$@"
}

is_session_start() { [[ $pawl_event == [sS]essionStart ]]; }

# Whether the call on stdin is a shell command that does nothing but install the dependencies.
is_install_command() {
  local payload
  local shell='"(tool_name|toolName)": ?"(Bash|bash|run_shell_command)"|"hook_event_name": ?"beforeShellExecution"'
  local cd='(cd ([^"\;&|<>$`(]|\\")+ && )?'
  local install='(npm (ci|install|i)|pnpm (install|i)|yarn install|bun install)'
  local options='( --(include=dev|frozen-lockfile|(prefer-)?offline|no-audit|no-fund|silent))*'
  local command="\"command\": ?\"$cd$install$options"'( 2>&1)?( \| tail -(n )?[0-9]+)?"'
  IFS= read -r -d '' payload
  [[ $payload =~ $shell && $payload =~ $command ]]
}

# An agent that is running keeps its hooks on a branch that lacks this file, and then starts this spare one.
[ -f "$pawl_runtimes/.pawl/hook.bash" ] || (
  umask 077
  mkdir -p "$pawl_runtimes/.pawl" && cp "$0" "$pawl_runtimes/.pawl/$$" && mv "$pawl_runtimes/.pawl/"{$$,hook.bash}
) 2>/dev/null

# 1. Whoever has Pawl for themselves keeps it, whatever its version, and this hook stands aside.
if runs_persons_own; then
  if is_session_start && is_installed; then run_package project-hook beside "$pawl_host" </dev/null; else no_opinion; fi
  exit 77
fi

# 2. Otherwise Pawl runs from a copy of the package, which outlasts `rm -rf node_modules`. Its link to Node is made last.
pawl_id=latest
if is_installed; then
  read_build_id
  [ -x "$pawl_runtimes/$pawl_id/node" ] || [[ $OSTYPE == msys* || $OSTYPE == cygwin* ]] ||
    run_package project-hook copy </dev/null >/dev/null 2>&1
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
if [ "$pawl_mode" = block ] && ! is_install_command; then
  [ "$4" = plugin ] || ! block_on_stdout || exit 77
  echo "$pawl_blocked" >&2
  exit 78
fi
if is_session_start; then ask_to_install; else no_opinion; fi
exit 77
