#!/bin/sh
# generate, check, pages, patch and diff on a whole build. The oracle for each module is the same
# command on that binary alone, and nm for the order itself.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/product.sh
. "$ROOT/tests/support/product.sh"

ALL_ORDERS='app.order auth/plugin.so.order libcore.so.order store/plugin.so.order'

setup_suite() {
	write_product
	link_product plain
	orderfile record --module "$PWD/plain/*" -o full.trace -- plain/bin/app
	orderfile record --module "$PWD/plain/*" -o short.trace -- plain/bin/app short
	orderfile generate --output-dir orders full.trace
	link_product ordered orderfile link --order-dir "$PWD/orders" --
}

copy_product() {
	cp -a "$SUITE/orders" "$SUITE/ordered" .
}

test_generate_writes_what_it_would_for_each_module_alone() {
	expect_status 0 orderfile generate --output-dir new/orders "$SUITE/full.trace" "$SUITE/short.trace"
	expect_equal "$(orders_in new/orders)" "$ALL_ORDERS"
	expect_text stderr 'libidle.so: gets no order' 'has the same name as' 'wrote 4 order files'
	for pair in app:app 'libcore.so:libcore.so.*' 'auth/plugin.so:*/auth/*'; do
		orderfile generate --module "${pair#*:}" "$SUITE/full.trace" "$SUITE/short.trace" -o alone
		expect_same_file "new/orders/${pair%:*}.order" alone
	done
	expect_run "$SUITE/ordered/lib/libcore.so.1" core_run core40 core36 core32
	expect_run "$SUITE/ordered/lib/store/plugin.so" store_run store12 store6
}

test_generate_leaves_other_and_unchanged_orders_alone() {
	copy_product
	echo old >orders/gone.order
	echo old >orders/app.order
	touch -d 2001-01-01 orders/*.order
	expect_status 0 orderfile generate --output-dir orders "$SUITE/full.trace"
	expect_text stderr 'orders/gone.order: was there before'
	expect_lines orders/gone.order old
	expect_equal "$(find orders -maxdepth 1 -type f -mtime -9)" orders/app.order
}

test_generate_writes_all_or_nothing() {
	mkdir -p orders/store/plugin.so.order
	echo old >orders/app.order
	expect_status 2 orderfile generate --output-dir orders "$SUITE/full.trace"
	expect_text stderr 'plugin.so.order: cannot write'
	expect_equal "$(orders_in orders)" app.order
	expect_lines orders/app.order old
	[ ! -e orders/auth ]
	expect_status 2 orderfile generate --output-dir other -o file "$SUITE/full.trace"
	[ ! -e other ]
}

test_generate_applies_a_list_to_the_module_that_has_each_name() {
	printf '%s\n' core1 app2 nowhere >first
	expect_status 0 orderfile generate --output-dir orders -b "$SUITE/ordered" --first first "$SUITE/full.trace"
	expect_text stderr "ignored 1 name, such as 'nowhere'"
	expect_equal "$(head -qn 1 orders/app.order orders/libcore.so.order | paste -s -d ' ')" '.text.app2 .text.core1'
}

test_generate_keeps_a_traced_path_inside_the_directory() {
	sed 's|lib/auth/plugin.so|lib/../plugin.so|' "$SUITE/full.trace" >odd.trace
	expect_status 2 orderfile generate --output-dir orders odd.trace
	expect_text stderr 'no name of its own'
	[ ! -e orders ] && [ ! -e plugin.so.order ]
}

test_generate_gives_a_program_an_order_for_each_name_that_it_ran_under() {
	cp -a "$SUITE/plain" .
	cp plain/bin/app plain/bin/twin
	orderfile record --module "$PWD/plain/bin/*" -o both.trace -- sh -c 'plain/bin/app; plain/bin/twin'
	orderfile generate --output-dir orders both.trace
	expect_same_file orders/twin.order orders/app.order
}

test_check_judges_each_file_once_and_as_it_would_alone() {
	expect_status 0 orderfile check --order-dir "$SUITE/orders" "$SUITE/ordered"
	expect_text stdout '4 of 4 passed; 1 other file has no order'
	orderfile check --format json --order-dir "$SUITE/orders" "$SUITE/ordered" "$SUITE/ordered/bin" >all.json
	expect_json all.json '.passed and [.modules[].name] == ["app", "auth/plugin.so", "libcore.so", "store/plugin.so"]
		and .total.placed == ([.modules[].placed] | add) and (.without_order[0] | endswith("libidle.so"))'
	orderfile check --format json "$SUITE/orders/libcore.so.order" "$SUITE/ordered/lib/libcore.so.1" | jq -S . >alone
	jq -S '.modules[2] | del(.name, .binary, .order, .error)' all.json >within
	expect_same_file within alone
}

test_check_fails_for_one_unordered_file_even_beside_an_ordered_namesake() {
	copy_product
	cp "$SUITE/plain/lib/libcore.so.1" ordered/lib/libcore.so.2
	expect_status 1 orderfile check --format json --order-dir orders ordered
	expect_json stdout '(.passed | not) and [.modules[] | select(.passed | not).binary] == ["ordered/lib/libcore.so.2"]'
	expect_text stderr '1 of 5 modules failed'
}

test_check_fails_for_an_order_with_no_file_and_for_no_order() {
	copy_product
	rm ordered/bin/app
	# Neither a script nor a link out of the tree is the program.
	echo '#!/bin/sh' >ordered/app
	ln -s "$SUITE/ordered/bin/app" ordered/bin/app
	expect_status 1 orderfile check --order-dir orders ordered
	expect_text stdout 'orders/app.order: there is no program or library app in ordered'
	expect_text stderr 'ordered/bin/app: a link that leads out of the tree'
	mkdir empty
	expect_status 1 orderfile check --order-dir empty ordered
	expect_status 2 orderfile check --order-dir misspelt ordered
	expect_status 2 orderfile check --order-dir orders misspelt
	expect_status 2 orderfile check orders ordered
	expect_text stderr --order-dir
}

test_check_takes_linked_orders_for_one() {
	copy_product
	mv ordered/lib/auth ordered/lib/login
	expect_status 1 orderfile check --order-dir orders ordered
	mkdir orders/login
	ln -s ../auth/plugin.so.order orders/login/
	expect_status 0 orderfile check --order-dir orders ordered
}

test_check_needs_the_debug_file_of_a_stripped_one() {
	copy_product
	mkdir symbols
	objcopy --only-keep-debug ordered/bin/app symbols/app
	strip ordered/bin/app
	expect_status 2 orderfile check --format json --order-dir orders ordered
	expect_json stdout '(.passed or .proven | not) and (.modules[0].error | test("stripped")) and .total.failed == 1'
	expect_status 0 orderfile check --order-dir orders ordered symbols
	expect_status 0 orderfile check --order-dir orders --debug-file symbols ordered
	objcopy --only-keep-debug "$SUITE/plain/bin/app" symbols/app
	expect_status 2 orderfile check --order-dir orders ordered symbols
}

test_check_finds_the_map_of_each_module() {
	cp -a "$SUITE/orders" .
	printf '%s\n' '#!/bin/sh' 'exec "$@" -Wl,-Map,%' >mapping
	chmod +x mapping
	link_product new/plain ./mapping
	link_product new/tree orderfile link --order-dir "$PWD/orders" -- ./mapping
	expect_status 0 orderfile check --order-dir orders --map new new/tree
	# Only a map shows that the functions could have moved.
	expect_status 1 orderfile check --format json --order-dir orders --map new new/plain
	expect_text stdout '"ignored"'
	expect_no_text stdout '"unordered"'
	expect_status 2 orderfile check --order-dir orders --map new/plain new/tree
	expect_text stdout 'from another link'
	expect_status 2 orderfile check --order-dir orders --map orders new/tree
	expect_text stderr 'has no link map'
}

test_link_weighs_missing_functions_by_the_old_tree() {
	cp -a "$SUITE/orders" .
	sed -e '/^void core40(/d' -e '/^core40();/d' "$SUITE/core.c" >core.c
	gcc -fPIC -ffunction-sections -c core.c
	set -- --order-dir orders --old-binary "$SUITE/plain" -- gcc -shared core.o -o libcore.so.2
	expect_status 1 orderfile link --max-missing-bytes 5 "$@"
	expect_text stderr 'more than the 5% of --max-missing-bytes'
	expect_status 0 orderfile link --max-missing-bytes 15 "$@"
}

test_check_ends_in_link_loops_and_refuses_a_damaged_file() {
	copy_product
	ln -s .. ordered/lib/up
	ln -s loop ordered/loop
	ln -s "$SUITE/plain" ordered/elsewhere
	mkfifo ordered/pipe
	cp "$SUITE/app.o" ordered/lib/app
	expect_status 0 orderfile check --order-dir orders ordered
	expect_text stderr 'ordered/elsewhere: a link to a directory elsewhere'
	head -c 3000 ordered/bin/app >ordered/bin/cut
	expect_status 2 orderfile check --order-dir orders ordered
	expect_text stderr 'cut: the ELF file is damaged'
}

test_check_refuses_a_directory_that_it_cannot_read() {
	copy_product
	mkdir -m 0 ordered/closed
	set --
	[ "$(id -u)" != 0 ] || set -- setpriv --bounding-set -dac_override,-dac_read_search
	expect_status 2 "$@" orderfile check --order-dir orders ordered
	expect_text stderr 'ordered/closed: cannot read'
}

test_pages_adds_up_the_modules_and_predicts_the_real_link() {
	set -- "$SUITE/full.trace" "$SUITE/short.trace"
	orderfile pages --format json "$@" >before
	expect_json before '(.modules | length) == 5 and
		[.total.traces[].pages] == ([.modules[] | [.traces[].pages]] | transpose | map(add))'
	orderfile pages --format json --module 'libcore*' "$@" | jq .traces >alone
	jq '.modules[] | select(.name == "libcore.so").traces' before >within
	expect_same_file within alone
	orderfile pages --format json -b "$SUITE/ordered" "$@" >after
	orderfile pages --format json --order-dir "$SUITE/orders" "$@" >predicted
	jq -s 'map(.total.traces[0])' before after predicted >totals
	expect_json totals '.[0].pages > 1.5 * .[1].pages and .[2].linked_pages == .[0].pages and
		(.[2].pages - .[1].pages | fabs) <= 2'
	orderfile pages "$1" >text
	expect_equal "$(awk '$1 == "total" { print $4 }' text)" "$(jq '.[0].pages' totals)"
}

test_pages_gate_on_one_binary() {
	set -- --module 'libcore*' "$SUITE/full.trace"
	orderfile pages --format json "$@" >before
	ratio=$(jq '.traces[0] | .pages / .floor' before)
	expect_status 0 orderfile pages --max-over-floor "$ratio" "$@"
	expect_status 1 orderfile pages --max-over-floor "$(jq -n "$ratio - 0.001")" "$@"
	expect_text stderr 'times its floor'
	expect_text stdout 'As linked'
	expect_status 0 orderfile pages --max-over-floor 1.5 --order "$SUITE/orders/libcore.so.order" "$@"
	expect_status 0 orderfile pages --max-over-floor 1.5 -b "$SUITE/ordered/lib/libcore.so.1" "$@"
}

test_pages_gate_on_a_product_needs_every_module() {
	copy_product
	set -- orderfile pages --max-over-floor 1.7 "$SUITE/full.trace" "$SUITE/short.trace"
	expect_status 1 "$@"
	expect_status 0 "$@" -b ordered
	expect_status 0 "$@" --order-dir orders
	rm ordered/lib/libcore*
	expect_status 2 "$@" -b ordered
	expect_text stderr 'has no build of it'
	expect_status 0 orderfile pages -b ordered "$SUITE/full.trace"
	expect_text stdout 'not counted'
}

test_pages_gate_counts_two_files_of_one_name_apart() {
	expect_status 1 orderfile pages --format json --module plugin.so --max-over-floor 1.7 "$SUITE/full.trace"
	expect_json stdout '[.modules[].traces[0].functions] == [4, 3]'
}

# The next release has lost core40, and calls auth12 auth12.part.0.
link_next_release() {
	cp "$SUITE"/*.o .
	objcopy --redefine-sym core40=other core.o
	objcopy --redefine-sym auth12=auth12.part.0 auth.o
	link_product next
}

test_patch_carries_every_order_over_or_none() {
	link_next_release
	copy_product
	expect_status 1 orderfile patch --order-dir orders --output-dir orders --max-missing 1 next
	diff -r orders "$SUITE/orders"
	expect_status 1 orderfile patch --order-dir orders --old-binary "$SUITE/plain" --max-missing-bytes 5 next
	expect_status 0 orderfile patch --order-dir orders --old-binary "$SUITE/plain" --max-missing-bytes 15 next
	expect_text stdout 'gone: core40'
	expect_status 0 orderfile patch --format json --order-dir orders --output-dir orders next
	expect_json stdout '.total.gone == 1 and .total.repaired == 1 and .modules[2].summary.gone == 1'
	orderfile patch "$SUITE/orders/auth/plugin.so.order" next/lib/auth/plugin.so -o alone
	expect_same_file orders/auth/plugin.so.order alone
	expect_no_text orders/libcore.so.order core40
}

test_patch_does_not_choose_between_two_files() {
	copy_product
	cp "$SUITE/plain/lib/libcore.so.1" ordered/lib/libcore.so.2
	expect_status 2 orderfile patch --order-dir orders --output-dir new ordered
	expect_text stderr 'two different files for libcore.so.order'
	[ ! -e new ]
}

test_diff_counts_changed_new_and_lost_modules() {
	mkdir old new
	printf '%s\n' a b c d >old/app.order
	printf '%s\n' a b c e >new/app.order
	printf '%s\n' f g | tee old/same.order >new/same.order
	expect_status 0 orderfile diff --max-churn 40 old new
	expect_status 1 orderfile diff --max-churn 39 old new
	echo h >old/lost.order
	printf '%s\n' i j >'new/a|`b.order'
	expect_status 0 orderfile diff --format json old new
	expect_json stdout '[.modules[].churn_percent] == [40, 100, 100, 0] and .modules[0].added == ["e"]
		and .total.added == 3 and .total.removed == 2 and .total.churn_percent == 50'
	expect_status 0 orderfile diff --format markdown old new
	# shellcheck disable=SC2016
	expect_text stdout '| `a\x7c\x60b` | 0 | 2 |' '| Total | 5 | 3 | 2 | 0 | 0 | 50.00% |'
	expect_status 2 orderfile diff old new/app.order
}

test_diff_finds_each_binary_in_its_tree() {
	orderfile generate --output-dir fresh "$SUITE/short.trace"
	expect_status 0 orderfile diff --format json --old-binary "$SUITE/plain" --new-binary "$SUITE/plain" \
		"$SUITE/orders" fresh
	orderfile diff --format json --old-binary "$SUITE/plain/bin/app" --new-binary "$SUITE/plain/bin/app" \
		"$SUITE/orders/app.order" fresh/app.order | jq -S . >alone
	jq -S '.modules[0] | del(.name, .error)' stdout >within
	expect_same_file within alone
	expect_json stdout '.modules[1].old.bytes > 3072'
}

run_tests "$@"
