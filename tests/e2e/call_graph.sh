#!/bin/sh
# Ordering by call edges, with lld's own clustering as the oracle.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# 300 functions that need no padding, so that lld and the model agree on their sizes, and random
# calls between them as folded stacks.
setup_suite() {
	seq 0 299 | awk '{ printf "void f%d(void) { __asm__ volatile(\".fill %d, 1, 0x90\"); }\n",
		$1, 16 * (1 + $1 * 7919 % 997) - 1 }
		END { print "int main(void) { return 0; }" }' >app.c
	gcc -O2 -fno-ipa-icf -fcf-protection=none -ffunction-sections -c app.c
	gcc -fuse-ld=lld app.o -o app
	awk 'function draw(limit) { return (state = state * 16807 % 2147483647) % limit }
	BEGIN {
		state = 1
		for (i = 0; i < 1200; i++)
			printf "f%d;f%d %d\n", draw(300), i % 300, 1 + draw(10 ^ (3 + i % 300 % 4))
	}' >calls.folded
}

functions_by_address() {
	nm -n "$1" | awk '$3 ~ /^f[0-9]+$/ { print $3 }'
}

test_c3_gives_the_order_of_lld_on_the_same_graph() {
	orderfile generate --call-graph -b "$SUITE/app" "$SUITE/calls.folded" -o graph
	# From version 18 on, lld has to be asked for this algorithm.
	hfsort=$(ld.lld --help | sed -n 's/.*--call-graph-profile-sort=.*/,--call-graph-profile-sort=hfsort/p')
	gcc -fuse-ld=lld "$SUITE/app.o" -Wl,--fatal-warnings,--call-graph-ordering-file,graph"$hfsort" \
		-o by-lld
	functions_by_address by-lld >expected
	orderfile generate --algorithm c3 --linker lld -b "$SUITE/app" "$SUITE/calls.folded" -o symbols
	expect_same_file symbols expected

	orderfile generate --algorithm c3 --linker bfd -b "$SUITE/app" "$SUITE/calls.folded" -o order.ld
	gcc -fuse-ld=bfd "$SUITE/app.o" -Wl,-T,order.ld -o by-bfd
	functions_by_address by-bfd >linked
	expect_same_file linked expected
}

test_weights_and_exclusions_reach_the_graph() {
	printf 'main;f1 5\nmain;f2;f3 2\n' >a.folded
	printf 'main;f1 1\n' >b.folded
	echo f3 >excluded
	orderfile generate --call-graph -b "$SUITE/app" --weight 100:b.folded --leave-out excluded \
		a.folded | sort >graph
	expect_lines graph 'main f1 105' 'main f2 2'
}

test_counts_from_callgrind_are_those_of_the_program() {
	cat >loop.c <<-'END'
		void leaf(void) {}
		void rare(void) {}
		void step(void) { leaf(); leaf(); }
		int main(void) { rare(); for (int i = 0; i < 50; i++) step(); return 0; }
	END
	gcc -ffunction-sections loop.c -o loop
	valgrind -q --tool=callgrind --callgrind-out-file=loop.callgrind ./loop
	orderfile generate --call-graph -b loop loop.callgrind -o graph
	expect_text graph 'main step 50' 'step leaf 100' 'main rare 1'
	orderfile generate --algorithm c3 --linker lld -b loop loop.callgrind -o symbols
	expect_equal "$(grep -x -A 1 step symbols | xargs)" 'step leaf'
}

test_name_with_a_space_is_left_out_of_the_graph() {
	printf 'main;two words 5\nmain;f1 2\n' >calls.folded
	expect_status 0 orderfile generate --call-graph calls.folded
	expect_lines stdout 'main f1 2'
	expect_text stderr 'left out 1 edge'
}

test_options_that_do_not_go_together_are_refused() {
	expect_status 2 orderfile generate --call-graph --linker gold "$SUITE/calls.folded"
	expect_text stderr '--algorithm c3'
	expect_status 2 orderfile generate --algorithm c3 --holdout 1 -b "$SUITE/app" \
		"$SUITE/calls.folded" "$SUITE/calls.folded"
	expect_text stderr 'scores pages'
}

run_tests "$@"
