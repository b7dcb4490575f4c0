# shellcheck shell=sh
# Reads the README and the pages under doc/.

all_pages() {
	find "$ROOT/README.md" "$ROOT/doc" "$ROOT/examples" -name '*.md' | sort
}

# commands_of PAGE [HEADING]: its blocks of shell commands, or those directly under that heading.
commands_of() {
	awk -v wanted="${2:-}" '
		/^```/ { fenced = !fenced; is_shell = $0 == "```sh"; next }
		!fenced && sub(/^#+ /, "") { heading = $0 }
		is_shell && (wanted == "" || heading == wanted) { print; found = 1 }
		END { exit !found }' "$ROOT/$1" || fail "$1 has no commands under '${2:-}'"
}
