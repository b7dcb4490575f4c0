#!/bin/sh
# diff: changes, moves, distance, the gate, and what binaries add.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/oracles.sh
. "$ROOT/tests/support/oracles.sh"

# compare 'OLD NAMES' 'NEW NAMES' FILTER [OPTION...]
compare() {
	echo "$1" | tr ' ' '\n' >old.order
	echo "$2" | tr ' ' '\n' >new.order
	filter=$3
	shift 3
	expect_status 0 orderfile diff --format json "$@" old.order new.order
	expect_json stdout "$filter"
}

test_distinct_names_are_counted() {
	compare 'a b c a d' 'a e b c c' \
		'.added == ["e"] and .removed == ["d"] and .common == 3 and .churn_percent == 40 and
		.distance == 0 and .moved == []'
}

test_empty_and_disjoint_files() {
	compare '' '' '.common == 0 and .distance == 0 and .churn_percent == 0'
	compare 'a' 'b' '.common == 0 and .distance == 0 and .churn_percent == 100'
}

test_one_function_moved_far_is_one_move() {
	compare "$(seq -s ' ' -f f%g 5000)" "$(seq -s ' ' -f f%g 2 5000) f1" \
		'.moved == [{name: "f1", position: 5000, old_position: 1}] and .inverted_pairs == 4999'
}

test_shuffles_agree_with_the_definitions() {
	for seed in 1 2 3; do
		seq 200 | sed 's/^/f/' >old.order
		seq 30 230 | awk -v seed="$seed" 'BEGIN { srand(seed) } { print $1 + 60 * rand(), "f" $1 }' |
			sort -g | cut -d ' ' -f 2 >new.order
		expected=$(tr -d f <new.order | awk '$1 <= 200 { rank[n++] = $1 - 30 } END {
			for (i = 0; i < n; i++) {
				sum += rank[i] > i ? rank[i] - i : i - rank[i]
				for (j = 0; j < i; j++) {
					inverted += rank[j] > rank[i]
					if (rank[j] < rank[i] && run[j] > run[i]) run[i] = run[j]
				}
				if (++run[i] > longest) longest = run[i]
			}
			print sum, inverted, n - longest }')
		orderfile diff --format json old.order new.order >diff.json
		expect_equal "$(jq -r '"\(.rank_difference) \(.inverted_pairs) \(.moved | length)"' diff.json)" \
			"$expected"
		expect_json diff.json '.distance - .rank_difference / 171 / 171 | fabs < 1e-9'
	done
}

test_renamed_functions_are_no_churn() {
	compare 'a f.llvm.1 _ZN1m1g17h1111111111abcdefE _Z4loadi z _Z4savei' \
		'_Z4saved a f.llvm.2 _ZN1m1g17h2222222222abcdefE _Z4loadl z' \
		'[.renamed[].rule] == ["suffix", "rust_hash", "parameters"] and
		.renamed[0] == {name: "f.llvm.2", old_name: "f.llvm.1", rule: "suffix"} and
		.added == ["_Z4saved"] and .removed == ["_Z4savei"] and .common == 2'
}

test_spellings_compare_equal() {
	printf '.text.%s\n\n' main _Z1fv hot.path >portable
	printf '%s\n' main _Z1fv hot.path >symbols
	printf '*(.text.%s)\n' 'main .text.startup.main' unlikely._Z1fv hot.path >statements
	printf 'app.o:_%s\n' main _Z1fv hot.path >apple
	for file in portable statements apple; do
		expect_status 0 orderfile diff --format json --max-churn 0 "$file" symbols
		expect_json stdout '.common == 3 and .distance == 0'
	done
}

test_section_of_initialisers_is_no_name() {
	printf '%s\n' .text.startup .text.main '.text*' >gold
	printf '.text.%s\n\n' main >without
	printf '.text.%s\n\n' startup main >with
	expect_status 0 orderfile diff --format json --max-churn 0 gold without
	expect_status 0 orderfile diff --format json gold gold
	expect_json stdout '.common == 1'
	expect_status 0 orderfile diff --format json gold with
	expect_json stdout '.common == 2'
	expect_status 0 orderfile diff --format json without with
	expect_json stdout '.added == ["startup"]'
}

test_max_churn_gates_and_still_reports() {
	compare 'a b c' 'a b c d' '.churn_percent == 25' --max-churn 25
	expect_status 1 orderfile diff --max-churn 24.9 old.order new.order -o report
	expect_text stderr 25.00% --max-churn
	expect_text report Added: '  d'
}

test_binaries_give_bytes_and_the_pages_of_real_links() {
	for version in 1 2; do
		seq 64 | awk -v version="$version" '{
			name = $1 % 8 == 4 ? "g" $1 ".llvm." version : "f" $1
			printf ".section .text.%s,\"ax\"\n.balign 16\n.type %s,@function\n%s: .skip %d\n.size %s,.-%s\n",
				name, name, name, $1 == 8 ? 1024 * version : 1024, name, name
		}' >app.s
		gcc -shared -nostdlib -fuse-ld=lld app.s -o "app$version"
	done
	compare "f1 f8 $(seq -s ' ' -f g%g.llvm.1 4 8 60)" "f8 $(seq -s ' ' -f g%g.llvm.2 4 8 60) f33 f50" \
		'.old.bytes == 10240 and .new.bytes == 12288 and .added_bytes == 2048 and
		.removed_bytes == 1024 and (.renamed | length) == 8 and .pages.floor == 3 and
		.resized == [{name: "f8", size: 2048, old_size: 1024}]' --old-binary app1 --new-binary app2
	orderfile patch --linker lld old.order app2 -o old_patched.order
	for order in new old old_patched; do
		gcc -shared -nostdlib -fuse-ld=lld app.s -o linked -Wl,--no-warn-symbol-ordering \
			-Wl,--symbol-ordering-file="$order.order"
		expect_json stdout ".pages.$order == $(pages_by_nm linked 4096 new.order | cut -d ' ' -f 1)"
	done
	expect_json stdout '.pages | .new < .old_patched and .old_patched < .old'
}

# link_spread OUTPUT [ORDER]: 400 functions of 500 bytes, of which every fourth is taken to run.
link_spread() {
	seq 0 399 | awk '{ printf ".section .text.f%d,\"ax\"\n.balign 16\n.type f%d,@function\n", $1, $1
		printf "f%d: .skip 500\n.size f%d,500\n", $1, $1 }' >app.s
	gcc -shared -nostdlib -fuse-ld=lld app.s -o "$1" ${2:+"-Wl,--symbol-ordering-file=$2"}
}

test_old_order_is_not_judged_on_a_binary_that_another_has_ordered() {
	seq -f f%g 396 -4 0 >new.order
	head -n 20 new.order >old.order
	head -n 70 new.order >between.order
	sort new.order | rev | sort | rev >shuffled.order
	link_spread plain
	for order in new old between shuffled; do
		link_spread "$order" "$order.order"
	done
	real=$(pages_by_nm old 4096 new.order | cut -d ' ' -f 1)
	fresh=$(pages_by_nm new 4096 new.order | cut -d ' ' -f 1)
	[ "$real" -gt $((3 * fresh)) ]
	for binaries in plain old 'new --old-binary plain'; do
		# shellcheck disable=SC2086
		expect_status 0 orderfile diff --format json --new-binary $binaries old.order new.order
		expect_json stdout ".pages | .new == $fresh and .old == $real and .old_patched == $real"
	done
	for binary in new between shuffled; do
		expect_status 0 orderfile diff --format json --new-binary "$binary" old.order new.order
		expect_json stdout ".pages | .new == $fresh and .old == null and .old_patched == null"
	done
	expect_status 0 orderfile diff --new-binary new old.order new.order
	expect_text stdout 'not known with the old file as it is' 'linked with no order'
	expect_status 0 orderfile diff --format json --new-binary new shuffled.order new.order
	expect_json stdout ".pages.old == $fresh"

	expect_status 0 orderfile pages -b new --order old.order --input-format names new.order
	expect_text stderr 'seems to be ordered already'
	expect_status 0 orderfile pages -b plain --order old.order --input-format names new.order
	expect_empty stderr

	mkdir orders fresh tree plain-tree
	cp old.order orders/app.so.order && cp new.order fresh/app.so.order
	cp new tree/app.so && cp plain plain-tree/app.so
	expect_status 0 orderfile diff --format json --new-binary tree orders fresh
	expect_json stdout '.modules[0].pages.old == null'
	expect_status 0 orderfile diff --format json --new-binary plain-tree orders fresh
	expect_json stdout ".modules[0].pages.old == $real"
}

test_gate_does_not_pass_on_the_gain_of_another_order() {
	seq -f f%g 396 -4 0 >new.order
	head -n 20 new.order >start.order
	sed 'n; d' new.order >half.order
	sed '30d; 60d' new.order >most.order
	link_spread new new.order
	mkdir orders tree && cp new tree/app.so
	printf '%s\n' 'orderfile-trace 1 completed' 'run test order,complete none none 1' \
		"module 0 $PWD/tree/app.so - -" 'loaded 0' >run.trace
	awk '{ print "symbol", NR - 1, "0 function - 0 whole -", $1; print "first 0", NR - 1 }
		END { print "end", 3 + 2 * NR }' new.order >>run.trace
	for order in start half most; do
		expect_status 2 orderfile pages --max-over-floor 1.5 --order $order.order run.trace
		expect_text stderr "ordered by another order than $order.order"
		cp $order.order orders/app.so.order
		expect_status 2 orderfile pages --max-over-floor 1.5 --order-dir orders run.trace
		expect_text stderr 'ordered by another order'
	done
	expect_status 0 orderfile pages --max-over-floor 1.5 --order new.order run.trace
	mv orders/app.so.order orders/other.order
	expect_status 2 orderfile pages --max-over-floor 1.5 --order-dir orders run.trace
	expect_text stderr 'has no order and yet seems to be ordered'

	# f0 is not listed, and comes next in the link all the same.
	sed '$d' new.order >own.order
	link_spread own own.order
	expect_status 0 orderfile pages --format json --max-over-floor 1.5 -b own --order own.order run.trace
	expect_no_text stderr 'ordered already'
	expect_json stdout ".traces[0].pages == $(pages_by_nm own 4096 new.order | cut -d ' ' -f 1)"
}

test_markdown_keeps_names_as_text_and_fits_a_comment() {
	echo main >old.order
	{
		# shellcheck disable=SC2016
		echo 'a`<img src=x>`b'
		seq -f "f%g$(printf '%0900d' 0)" 5000
	} >new.order
	expect_status 0 orderfile diff --format markdown old.order new.order
	# shellcheck disable=SC2016
	expect_text stdout '| added | 5001 |' '- `a\x60<img src=x>\x60b`' 'and 4971 more'
	[ "$(wc -c <stdout)" -lt 13000 ] || fail 'one list takes more than its fifth of a comment'
}

run_tests "$@"
