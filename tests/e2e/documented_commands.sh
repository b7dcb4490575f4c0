#!/bin/sh
# The commands of the README and the tutorial, taken from those pages and run as they stand.
# tests/extended/guide.sh runs the rest of the guide.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/manual.sh
. "$ROOT/tests/support/manual.sh"

# The tutorial makes cold starts, and the system's temporary directory may be in memory.
TMPDIR=$BUILD
export TMPDIR

test_readme_main_job() {
	mkdir build
	{
		seq -f 'void f%g(void) { __asm__(".rept 2000\nnop\n.endr"); }' 120
		echo 'int main(void) {'
		seq -f 'f%g();' 120 -2 1
		echo '}'
	} >app.c
	cat >Makefile <<-'END'
		build/app: app.c; $(CC) -ffunction-sections -o $@ $^
	END
	make
	cp build/app unordered
	commands_of README.md | grep -v '^tools/bootstrap ' >script
	expect_status 0 sh -e script
	expect_text orders/app.order .text.f120
	expect_status 0 orderfile check orders/app.order build/app
	expect_status 1 orderfile pages -b unordered --max-over-floor 1.2 start.trace
}

test_tutorial() {
	ln -s "$ROOT/examples" examples
	commands_of doc/guide/tutorial.md >script
	expect_status 0 sh -e script
	expect_text stdout 'words.ordered follows words.order' 'status 1' 'Result: ' shuffle_lines
	expect_text stderr repaired
	[ -s build/tutorial/report.html ]
}

# Prints "COMMAND OPTION" for each option that the pages on standard input give to a command.
options_given_to_commands() {
	sed -e ':again' -e '/\\$/ { N; s/\\\n//; b again; }' |
		grep -oE "(^|[ \"/]|\`)(orderfile|\`) ?($(echo "$commands" | paste -s -d '|')) [^\`|;]*" |
		sed -E 's/^.?(orderfile|`) ?//; s/ -- .*//; s/ #.*//' | sed "s/'[^']*'//g" |
		awk '{ for (i = 2; i <= NF; i++) if (match($i, /^--?[a-z][a-z-]*/)) print $1, substr($i, 1, RLENGTH) }' |
		sort -u
}

test_each_command_has_the_options_that_the_manual_gives_it() {
	commands=$(sed -n 's/^## \([a-z]*\)$/\1/p' "$ROOT/doc/reference/commands.md")
	for command in $commands; do
		orderfile "$command" --help | grep -oE '^ +(-[a-z], )?--[a-z-]+' | grep -oE -- '--?[a-z][a-z-]*' |
			sed "s/^/$command /"
	done | sort -u >known
	all_pages | xargs -d '\n' cat | options_given_to_commands >given
	expect_text given 'pages --max-over-floor' 'coverage --flaky' 'record --no-symbols' 'generate -b'
	comm -13 known given >unknown
	expect_empty unknown
}

test_options_that_the_manual_names_exist() {
	all_pages | grep -v '/commands.md$' | xargs -d '\n' grep -ohE -- '`--[a-z][a-z-]*' | tr -d '`' | sort -u >named
	expect_text named --max-over-floor
	{
		grep -E '^\| `-' "$ROOT/doc/reference/commands.md" | cut -d '|' -f 2 | grep -oE -- '--[a-z-]+'
		# Those of compilers, linkers, profilers and containers
		printf -- '--%s\n' cap-add compress-strings config dependency-file dump-before dump-instr \
			exclude-libs gc-sections icf no-merge-exidx-entries script separate-threads strip-all \
			thinlto-index-only wrap help version
	} | sort -u | comm -13 - named >unknown
	expect_empty unknown
}

# What `tools/bootstrap demo` runs once it has built the program.
test_demo_gains_pages_with_every_linker() {
	expect_status 0 "$ROOT/examples/demo/run" demo
	expect_equal "$(awk '$3 < $2 / 2 && $3 <= $4 + 2 { printf "%s ", $1 }' demo/summary)" 'bfd gold lld '
}

test_bootstrap_names_what_is_missing_before_it_installs() {
	mkdir tools
	cat >tools/dpkg-query <<-'END'
		#!/bin/sh
		case $* in *lld | *jq) exit 1 ;; *) echo installed ;; esac
	END
	printf '#!/bin/sh\necho "apt-get $*" >&2\n' >tools/apt-get
	printf '#!/bin/sh\nexec "$@"\n' >tools/sudo
	chmod +x tools/*
	PATH=$PWD/tools:$PATH expect_status 0 "$ROOT/tools/bootstrap" packages build demo
	expect_lines stderr 'bootstrap: installing lld jq' 'apt-get update -qq' \
		'apt-get install -y -qq --no-install-recommends lld jq'
}

# A developer's machine has these tools, so a suite that used one would fail only for users.
test_suites_that_users_run_name_no_tool_of_the_extended_group() {
	tools='[a-z0-9]+-linux-gnu[a-z]*-(gcc|g\+\+|strip|obj[a-z]+)|qemu-(a[a-z0-9]+|riscv64|x86_64)'
	tools="$tools|clang(\+\+)?-19|rustc|cargo (build|run)|meson setup|browser_start"
	grep -Eq "^[^#]*\b($tools)\b" "$ROOT/tests/extended/aarch64_link.sh"
	if grep -En --exclude="${0##*/}" "^[^#]*\b($tools)\b" "$ROOT"/tests/e2e/*.sh; then
		fail 'move these tests to tests/extended'
	fi
}

run_tests "$@"
