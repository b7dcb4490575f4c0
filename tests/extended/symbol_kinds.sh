#!/bin/sh
# Builds in which the toolchain gives a function another name, or more symbols.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

CFI='-fuse-ld=lld -fvisibility=hidden -fsanitize=cfi-icall -fno-sanitize-ignorelist'

setup_suite() {
	cat >app.c <<-'EOF'
		#define KEPT __attribute__((noinline))
		volatile int sink;
		KEPT void idle(void) { sink += 1; }
		KEPT void callback(void) { sink += 2; }
		KEPT static void inner(void) { sink += 3; }
		KEPT static void churn(int n) {
			for (int i = 0; i < n; i++) {
				if (sink & 1) sink += i * 7; else sink ^= i;
				if (sink > 99) sink /= n;
			}
		}
		void (*volatile hooks[])(void) = {callback, inner};
		int main(int argc, char **argv) {
			if (argc > 5) idle();
			churn(argc * 50); hooks[1](); hooks[0]();
			return 0;
		}
	EOF
	printf '%s\n' main churn inner callback >names
	build plain
}

# build NAME FLAG...: also records it.
build() {
	output=$1
	shift
	clang-19 -O2 -ffunction-sections "$@" "$SUITE/app.c" -o "$output"
	orderfile record -o "$output.trace" -- "./$output" 2>/dev/null
}

# expect_same_program BINARY: it has the functions of the plain build, and orders carry both ways.
expect_same_program() {
	expect_status 0 orderfile coverage --format json --require "$SUITE/names" "$1.trace"
	expect_json stdout '[.functions[] | select(.covered | not) | .name] == ["idle"]'
	expect_json stdout '.summary.functions == 6'
	expect_status 0 orderfile patch --max-missing 0 --format json "$SUITE/names" "$1"
	expect_json stdout '.summary.names == 4'
	orderfile generate "$1.trace" -o own.order 2>stderr
	expect_status 0 orderfile patch --max-missing 0 own.order "$SUITE/plain"
	grep -v '^$' stdout | grep -v _start >back
	expect_lines back .text.main .text.churn .text.inner .text.callback
	expect_status 0 orderfile coverage --format json -b "$1" "$SUITE/plain.trace"
	expect_json stdout '[.functions[] | select(.covered | not) | .name] == ["idle"]'
}

test_cfi_slots_are_no_functions() {
	for lto in full thin; do
		for tables in -fsanitize-cfi-canonical-jump-tables -fno-sanitize-cfi-canonical-jump-tables; do
			# shellcheck disable=SC2086
			build app -flto=$lto $tables $CFI
			nm app | grep -q 'callback\.cfi'
			expect_same_program app
		done
	done
}

test_name_of_a_cfi_slot_orders_the_body() {
	for lto in full thin; do
		# shellcheck disable=SC2086
		expect_status 0 orderfile link --order "$SUITE/names" -- \
			clang-19 -O2 -ffunction-sections -flto=$lto $CFI "$SUITE/app.c" -o app
		nm -n app | grep -oE ' (main|churn|idle|inner.*\.cfi|callback\.cfi)$' | cut -d. -f1 >layout
		expect_lines layout ' main' ' churn' ' inner' ' callback' ' idle'
	done
}

test_lone_cfi_slot_is_known_by_its_code() {
	echo 'void f(void) {} void (*volatile hook)(void) = f; int main(void) { hook(); }' >one.c
	for protection in none branch; do
		# shellcheck disable=SC2086
		clang-19 -O2 -flto -fcf-protection=$protection $CFI one.c -o one
		orderfile record -o one.trace -- ./one 2>stderr
		orderfile functions one.trace >ran
		expect_lines ran _start main f.cfi
	done
}

test_kcfi_tags_are_no_functions() {
	for padding in 0,0 4,4 11,11; do
		build app -fsanitize=kcfi -fpatchable-function-entry=$padding
		nm app | grep -q __cfi_callback
		expect_same_program app
	done
}

test_unique_linkage_names_of_c_statics_are_matched() {
	build app -funique-internal-linkage-names
	nm app | grep -q _ZL5churni.__uniq
	expect_same_program app
}

test_blocks_count_as_their_function_and_follow_it() {
	build app -fbasic-block-sections=all
	expect_same_program app
	bytes=$(nm -S -t d app | awk '$4 ~ /^churn/ { total += $2 } END { print total }')
	expect_status 0 orderfile coverage --format json app.trace
	expect_json stdout ".functions[] | select(.name == \"churn\") | .size == $bytes"
	covered=$(jq .summary.covered_bytes stdout)
	expect_status 0 orderfile pages --format json app.trace
	expect_json stdout ".traces[0].bytes == $covered"
	printf '%s\n' churn main >two
	expect_status 0 orderfile patch --linker lld two app
	nm -n app | awk '$3 ~ /^churn/ { print $3 }' >expected
	nm -n app | awk '$3 ~ /^main/ { print $3 }' >>expected
	expect_same_file stdout expected
}

test_parts_that_a_build_lacks_are_no_decay() {
	printf '%s\n' main main.__part.1 churn main.cold idle.cold churn.eh >order
	expect_status 0 orderfile patch --max-missing 0 order "$SUITE/plain"
	expect_lines stdout .text.main '' .text.churn ''
	echo absent.cold >>order
	expect_status 1 orderfile patch --max-missing 0 order "$SUITE/plain"
}

test_empty_function_does_not_rename_what_follows_it() {
	cat >app.s <<-'EOF'
		.text
		.globl main, a_void, b_void
		.type a_void,@function; .type b_void,@function
		.type work,@function; .type work.cold,@function; .type main,@function
		a_void:
		work.cold: ud2
		.size work.cold,2
		b_void:
		work: xor %eax,%eax; jnz work.cold; ret
		.size work,.-work
		main: jmp work
		.size main,.-main
		.section .note.GNU-stack,"",@progbits
	EOF
	cc app.s -o app
	orderfile record -o app.trace -- ./app 2>stderr
	expect_status 0 orderfile coverage --fail-under 100 --format json app.trace
	expect_json stdout '[.functions[].name] | sort == ["_start", "main", "work"]'
}

test_name_alone_hides_no_function() {
	cat >app.c <<-'EOF'
		volatile int sink;
		#define NAMED(id, name) void id(void) __asm__(name); void id(void) { sink = __LINE__; }
		#define STATIC(id, name) __attribute__((used)) static void id(void) __asm__(name); \
			static void id(void) { sink = __LINE__; }
		NAMED(a, "__cfi_x")
		NAMED(x, "x")
		NAMED(b, "x.eh")
		NAMED(c, "x.cfi")
		NAMED(d, "x.cfi_jt")
		NAMED(e, "x.__part.1")
		NAMED(f, "__AArch64ADRPThunk_x")
		STATIC(g, "__x_veneer")
		STATIC(h, "x$plt")
		STATIC(i, "__plt_x")
		STATIC(j, "y.cold")
		NAMED(k, "z.cfi")
		void z(void) { k(); }
		int main(void) { return 0; }
	EOF
	gcc -O2 -fno-inline -fno-toplevel-reorder app.c -o app
	orderfile record -o app.trace -- ./app 2>stderr
	expect_status 0 orderfile coverage --format json app.trace
	expect_json stdout '[.functions[] | select(.covered | not)] | length == 13'
}

test_versions_are_matched_between_linkers() {
	cat >lib.c <<-'EOF'
		int open_old(void) { return 1; }
		int open_new(void) { return 2; }
		__asm__(".symver open_old, open_it@V1, remove");
		__asm__(".symver open_new, open_it@@V2, remove");
	EOF
	echo 'V1 { global: open_it; local: *; }; V2 { global: open_it; } V1;' >versions
	for linker in bfd gold lld mold; do
		gcc -O2 -fPIC -shared -fuse-ld=$linker -Wl,--version-script=versions lib.c -o lib.so
		for name in open_it@V1 open_it@@V2 open_it@V2; do
			echo $name >order
			address=$(nm -D lib.so | sed 's/@@/@/' | grep -F "$(echo $name | sed 's/@@/@/')" | cut -d ' ' -f 1)
			expect_status 0 orderfile check --format json order lib.so
			expect_json stdout ".listed == 1 and (.region.address | ltrimstr(\"0x\")) == \"$(printf %x "0x$address")\""
			expect_status 0 orderfile patch --max-missing 0 --clones listed order lib.so
			grep @ stdout | sed 's/@@/@/' | sort >found
			# The other linkers call both versions `open_it`, and one name moves both.
			if [ $linker = bfd ]; then
				expect_lines found ".text.$(echo $name | sed 's/@@/@/')"
			else
				expect_lines found .text.open_it@V1 .text.open_it@V2
			fi
		done
	done
}

run_tests "$@"
