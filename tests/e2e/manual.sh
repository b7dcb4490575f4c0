#!/bin/sh
# The man pages, the completions and the pages under doc/.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/manual.sh
. "$ROOT/tests/support/manual.sh"

test_command_reference_is_up_to_date() {
	diff -u "$ROOT/doc/reference/commands.md" "$BUILD/manual/commands.md" || fail 'run: make reference'
}

test_man_pages_render_without_warnings() {
	for page in "$BUILD"/manual/*.1; do
		MANWIDTH=80 man --warnings -l "$page" >"${page##*/}.txt" 2>warnings
		expect_equal "$(cat warnings)" ''
	done
	expect_text orderfile.1.txt 'orderfile-record(1)' native
	expect_text orderfile-generate.1.txt '--linker' 'orderfile generate start.trace'
}

complete_in_bash() {
	bash -c '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _orderfile; echo "${COMPREPLY[*]}"' \
		"$BUILD/manual/orderfile.bash" orderfile "$@"
}

test_bash_completes_commands_options_and_values() {
	expect_equal "$(complete_in_bash gen)" generate
	expect_equal "$(complete_in_bash generate --lin)" --linker
	expect_equal "$(complete_in_bash generate --linker g)" gold
	expect_equal "$(complete_in_bash functions --format = j)" json
	expect_equal "$(complete_in_bash record -- ./app --mod)" ''
}

test_zsh_completes_commands_options_and_values() {
	cat >drive.zsh <<-'END'
		zmodload zsh/zpty
		zpty shell zsh -f -i
		zpty -w shell "fpath=($BUILD/manual \$fpath); autoload compinit; compinit -u -D"
		zpty -w shell 'orderfile() { print -r -- "$*" >completed; }'
		zpty -w shell $'orderfile gene\t--linke\tgo\t'
		zpty -w shell exit
		zpty -r shell >/dev/null
	END
	TERM=xterm timeout 60 zsh -f drive.zsh || true
	expect_lines completed 'generate --linker=gold'
}

# anchors_of PAGE: what its headings are called in a link.
anchors_of() {
	awk '/^```/ { inside = !inside } !inside && sub(/^#+ /, "")' "$1" |
		tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

test_links_between_pages_lead_somewhere() {
	all_pages | while read -r page; do
		grep -oE '\]\([^):]+\)' "$page" | sed 's/^](//; s/)$//' | while read -r link; do
			file=${link%%#*}
			target=${page%/*}/${file:-${page##*/}}
			echo "$link" >>links
			if [ ! -e "$target" ]; then
				echo "$page: $link: no such file"
			elif [ "$file" != "$link" ] && ! anchors_of "$target" | grep -qxF -- "${link#*#}"; then
				echo "$page: $link: no such heading"
			fi
		done
	done >broken
	expect_text links .md# ../reference/
	expect_empty broken
}

test_pages_that_the_sources_name_exist() {
	(cd "$ROOT" && grep -rohE 'doc/[a-z/-]+\.md' src include tools tests/*/*.sh examples) | sort -u >named
	expect_text named doc/guide/tutorial.md
	while read -r page; do
		[ -f "$ROOT/$page" ] || fail "$page does not exist"
	done <named
}

test_readme_lists_every_page() {
	for page in "$ROOT"/doc/*.md "$ROOT"/doc/*/*.md; do
		expect_text "$ROOT/README.md" "(${page#"$ROOT"/})"
	done
}

# Or else it would lack the manual, and silently do without libzstd and liblzma.
test_build_is_native_whatever_the_kernel_calls_the_processor() {
	printf '#!/bin/sh\necho armv7l\n' >./uname
	chmod +x uname
	# shellcheck disable=SC2016 # for make
	PATH=$PWD:$PATH MAKEFLAGS='' make -s -C "$ROOT" --eval 'show: ; @echo "[$(IS_CROSS)]"' show >actual
	expect_lines actual '[]'
}

run_tests "$@"
