// What runs now against what ran in the last release.

/**
 * @typedef {object} ChangedFunction
 * @property {string} name
 * @property {string} [demangled]
 * @property {string[]} aliases
 * @property {number} size
 * @property {string | null} file
 * @property {number | null} line
 */

/**
 * @typedef {object} CoverageChanges
 * @property {Totals} summary
 * @property {ChangedFunction[]} no_longer_covered
 * @property {ChangedFunction[]} new_and_never_run
 * @property {ChangedFunction[]} newly_covered
 * @property {ChangedFunction[]} removed
 */

/**
 * Nothing, if there are no functions.
 * @param {ChangedFunction[]} functions
 * @param {string} what
 * @param {boolean} isOpen
 */
function changedFunctions(functions, what, isOpen)
{
	/** @param {ChangedFunction} item */
	const place = ({file, line}) => sourcePlace(file && fileName(file), line);
	/** @type {Column<ChangedFunction>[]} */
	const columns = [numberColumn("Bytes", item => item.size)];
	if (functions.some(item => item.file))
		columns.unshift({
			title: "Source",
			classes: "half",
			cell: item => sourceCell(item, place(item))
		});
	return functions.length > 0 &&
		disclosure(
			[element("strong", "", counted(functions.length, "function")), ` ${what}`],
			() => [functionTable(functions.sort((a, b) => b.size - a.size),
				item => searchedFunction(item, place(item)), columns)],
			isOpen);
}

/**
 * @param {CoverageChanges} changes
 * @param {Totals} now
 * @param {string} baseline
 */
function coverageChanges(changes, now, baseline)
{
	return element("div", "stack", element("h3", "", `Coverage against ${fileName(baseline)}`),
		figures([
			{
				label: "Functions that ran",
				value: formatCovered(now),
				note: `was ${formatCovered(changes.summary)}`
			},
			{
				label: "No longer run",
				value: formatCount(changes.no_longer_covered.length)
			},
			{
				label: "New and never run",
				value: formatCount(changes.new_and_never_run.length)
			},
			{label: "Newly run", value: formatCount(changes.newly_covered.length)},
			{label: "Removed", value: formatCount(changes.removed.length)},
		]),
		changedFunctions(changes.no_longer_covered, "ran then, and not now", true),
		changedFunctions(changes.new_and_never_run, "came in, and never ran", false),
		changedFunctions(changes.newly_covered, "ran now, and not then", false),
		changedFunctions(changes.removed, "left the binary", false));
}
