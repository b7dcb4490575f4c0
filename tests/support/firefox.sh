# shellcheck shell=sh
# Source it after browser.sh, to drive headless Firefox with the same functions. It speaks Marionette
# on a port of this machine: JSON messages, each after its length and a colon.

browser_start() {
	mkdir -p browser-profile/chrome
	cat >browser-profile/user.js <<-'END'
		user_pref("marionette.port", 0);
		user_pref("network.dns.disabled", true);
		user_pref("focusmanager.testmode", true);
		user_pref("toolkit.legacyUserProfileCustomizations.stylesheets", true);
	END
	# Without its toolbars, the window can be as small as a phone's. With `display: none` for them,
	# some versions never finish starting.
	echo ':root { min-width: 0 !important; }
		#navigator-toolbox { position: fixed !important; visibility: hidden !important; }' \
		>browser-profile/chrome/userChrome.css
	HOME=$PWD timeout 300 "${FIREFOX:-firefox-esr}" --headless --marionette --no-remote --offline \
		--profile browser-profile >browser.log 2>&1 &
	browser_job=$!
	trap 'kill "$browser_job"' EXIT
	await test -s browser-profile/MarionetteActivePort
	mkfifo to-browser from-browser
	socat - "TCP:127.0.0.1:$(cat browser-profile/MarionetteActivePort)" >from-browser <to-browser &
	exec 8<from-browser 7>to-browser
	browser_await
	browser_call WebDriver:NewSession '{}'
	browser_window 1248 900
}

browser_stop() {
	browser_call Marionette:Quit '{}'
	exec 7>&- 8<&-
	trap - EXIT
	wait "$browser_job"
}

# Leaves the next message in the file `reply`. The shortest is longer than what is read of it first.
browser_await() {
	dd bs=10 count=1 iflag=fullblock status=none <&8 >reply
	IFS=: read -r browser_length _ <reply || true
	[ -n "$browser_length" ] || fail "the browser has gone: $(tail -n 5 browser.log)"
	browser_start_of_reply=$(cut -d : -f 2- reply)
	{
		printf %s "$browser_start_of_reply"
		dd bs=$((browser_length - ${#browser_start_of_reply})) count=1 iflag=fullblock status=none <&8
	} >reply
}

# browser_call COMMAND PARAMETERS
browser_call() {
	browser_text="[0,1,\"$1\",$2]"
	printf '%d:%s' "$(printf %s "$browser_text" | wc -c)" "$browser_text" >&7
	browser_await
	grep -q '^\[1,1,null,' reply || fail "$browser_text" "$(head -c 400 reply)"
}

browser_window() {
	browser_call WebDriver:SetWindowRect "{\"width\": $1, \"height\": $2}"
}

# Only an expression, and no statements.
browser_eval() {
	browser_call WebDriver:ExecuteScript "$(jq -nc --arg code "return ($1)" '{script: $code, args: []}')"
	jq -c '.[3].value' reply >value
}

browser_key() {
	case $1 in
	Tab) browser_code='"\ue004"' ;;
	Enter) browser_code='"\ue006"' ;;
	Escape) browser_code='"\ue00c"' ;;
	ArrowRight) browser_code='"\ue014"' ;;
	esac
	browser_call WebDriver:PerformActions "{\"actions\": [{\"type\": \"key\", \"id\": \"keys\", \"actions\": [
		{\"type\": \"keyDown\", \"value\": $browser_code}, {\"type\": \"keyUp\", \"value\": $browser_code}]}]}"
}

browser_click() {
	browser_call WebDriver:PerformActions "{\"actions\": [{\"type\": \"pointer\", \"id\": \"mouse\", \"actions\": [
		{\"type\": \"pointerMove\", \"x\": $1, \"y\": $2}, {\"type\": \"pointerDown\", \"button\": 0},
		{\"type\": \"pointerUp\", \"button\": 0}]}]}"
}

browser_reload() {
	browser_call WebDriver:Refresh '{}'
	browser_until 'document.body?.dataset.state'
}

browser_open() {
	browser_call WebDriver:Navigate "$(jq -nc --arg url "file://$PWD/$1" '{url: $url}')"
	browser_until 'document.body?.dataset.state'
}
