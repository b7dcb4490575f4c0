#!/bin/sh
# `make deb`. The package is installed in a root that has only Debian's essential packages and
# those that it asks for, copied from this machine so that nothing is downloaded.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

setup_suite() {
	DEB_BUILD_OPTIONS=noopt make -s -C "$ROOT" BUILD="$PWD" deb
	mv orderfile_*.deb package.deb
}

# named_in FIELD: the packages in this field of ours, without versions and second choices.
named_in() {
	dpkg-deb --field "$SUITE/package.deb" "$1" | tr , '\n' | awk '{ print $1 }'
}

# add_to_root PACKAGE...: with all that they depend on.
add_to_root() {
	mkdir -p root/var/lib/dpkg/info root/var/lib/dpkg/updates root/proc root/dev root/tmp
	dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u >installed
	apt-cache depends --recurse --important "$@" | grep '^[a-z]' | sort -u | comm -12 - installed >packages
	xargs dpkg-query --listfiles <packages | sed -n 's|^/||p' | grep -Ev '^usr/share/(doc|locale|man)/' |
		tar -C / -c --no-recursion --ignore-failed-read -T - 2>/dev/null |
		tar -C root -x --no-same-owner --keep-directory-symlink --skip-old-files
}

make_bare_root() {
	for directory in bin sbin lib lib64; do
		mkdir -p root/usr/$directory
		ln -s usr/$directory root/$directory
	done
	essential=$(dpkg-query -W -f '${Essential} ${Package}\n' | sed -n 's/^yes //p')
	# shellcheck disable=SC2046,SC2086 # lists of packages
	add_to_root $essential $(named_in Depends)
	xargs dpkg-query --status <packages >root/var/lib/dpkg/status
}

# in_root: runs the script on standard input there.
in_root() {
	# shellcheck disable=SC2016
	unshare --map-root-user --mount sh -ec 'mount --rbind /proc root/proc && mount --rbind /dev root/dev
		exec env -i PATH=/usr/sbin:/usr/bin chroot root sh -exc "cd /tmp; $0"' "$(cat)"
}

test_lintian_misses_only_the_licence() {
	expect_status 2 lintian --no-cfg --fail-on error,warning "$SUITE/package.deb"
	expect_lines stdout 'E: orderfile: no-copyright-file'
}

test_package_has_all_that_make_install_installs() {
	make -s -C "$ROOT" BUILD="$SUITE/deb/build" PREFIX=/usr DESTDIR="$PWD/stage" install
	dpkg-deb --extract "$SUITE/package.deb" unpacked
	for tree in stage unpacked; do
		find $tree ! -type d -printf '%f\n' | sed 's/\.gz$//' | sort >$tree.names
	done
	expect_text stage.names orderfile-link.1
	comm -23 stage.names unpacked.names >missing
	expect_empty missing
}

test_main_job_on_a_bare_system() {
	make_bare_root
	cp "$SUITE/package.deb" root/tmp/
	echo 'int idle(void) { return 1; } int last(void) { return 0; } int main(void) { return last(); }' \
		>root/tmp/app.c
	gcc -g -ffunction-sections root/tmp/app.c -o root/tmp/app
	in_root <<-'END'
		test ! -e /usr/bin/gcc
		dpkg --install package.deb
		orderfile record -o app.trace -- ./app
		orderfile generate app.trace -o app.order
		orderfile coverage app.trace >coverage
		orderfile report -o report.html app.trace
	END
	expect_text root/tmp/coverage idle

	# shellcheck disable=SC2046 # a list of packages
	add_to_root $(named_in Recommends)
	in_root <<-'END'
		orderfile link --order app.order -- gcc -ffunction-sections app.c -o ordered
		orderfile check app.order ordered
		gcc -finstrument-functions app.c -lorderfile-rt -o instrumented
		./instrumented
		orderfile functions orderfile-logs >logged
		dpkg --purge orderfile
	END
	nm -n root/tmp/ordered | grep -owE 'main|last|idle' >functions
	expect_lines functions main last idle
	expect_lines root/tmp/logged main last
	find root/usr -name '*orderfile*' >left
	expect_empty left
}

run_tests "$@"
