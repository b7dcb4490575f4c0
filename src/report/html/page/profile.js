// The flat profile of the functions of the modules that are shown.

/**
 * @typedef {object} ProfileRow
 * @property {string} name
 * @property {string} [demangled]
 * @property {string[]} aliases
 * @property {string} module
 * @property {number} self
 * @property {number} calls
 */

/**
 * What `profile --format json` writes.
 * @typedef {{unit: string, total: number, has_calls: boolean, functions: ProfileRow[]}} ProfileData
 */

/** @param {ProfileData} profile */
function addProfile(profile)
{
	const isTime = profile.unit === "nanoseconds";
	const format = isTime ? formatDuration : formatCount;
	/** @type {Column<ProfileRow>[]} */
	const columns = [];
	if (new Set(profile.functions.map(row => fileName(row.module))).size > 1)
		columns.push(
			{title: "Module", classes: "module", cell: row => fileName(row.module)});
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
		facts.push(counted(sum(profile.functions, row => row.calls), "call"));
	}
	addSection("profile", "Profile", element("span", "quiet", facts.join(" · ")))
		.append(functionTable(profile.functions, searchedFunction, columns));
}
