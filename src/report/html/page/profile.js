// The flat profile of the binary's functions.

/** @typedef {{name: string, demangled?: string, self: number, calls: number}} ProfileRow */

/**
 * What `profile --format json` writes.
 * @typedef {{unit: string, total: number, has_calls: boolean, functions: ProfileRow[]}} ProfileData
 */

/** @param {number} nanoseconds */
function formatDuration(nanoseconds)
{
	const unit = Math.min(3, Math.floor(Math.log10(Math.max(nanoseconds, 1)) / 3));
	const number = unit ? (nanoseconds / 1000 ** unit).toFixed(2) : nanoseconds;
	return `${number} ${["ns", "µs", "ms", "s"][unit]}`;
}

/** @param {ProfileData} profile */
function addProfile(profile)
{
	const isTime = profile.unit === "nanoseconds";
	const format = isTime ? formatDuration : formatCount;
	/** @type {Column<ProfileRow>[]} */
	const columns = [nameColumn("Function", shownName)];
	const facts = [counted(profile.functions.length, "function")];
	if (profile.total) {
		columns.push(numberColumn(`Own ${isTime ? "time" : profile.unit}`, row => row.self,
				     format),
			numberColumn("Share", row => row.self / profile.total, shareBar));
		facts.push(isTime ? format(profile.total)
				  : `${format(profile.total)} ${profile.unit}`);
	}
	if (profile.has_calls) {
		columns.push(numberColumn("Calls", row => row.calls));
		facts.push(counted(
			profile.functions.reduce((sum, row) => sum + row.calls, 0), "call"));
	}
	addSection("profile", "Profile", element("span", "quiet", facts.join(" · ")))
		.append(searchableTable(columns, profile.functions, shownName));
}
