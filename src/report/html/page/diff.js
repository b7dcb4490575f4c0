// The order file against that of the last release.

/**
 * What `diff --format json` writes.
 * @typedef {object} DiffData
 * @property {{path: string, names: number}} old
 * @property {{path: string, names: number}} new
 * @property {number} churn_percent
 * @property {number} distance
 * @property {string[]} added
 * @property {string[]} removed
 * @property {{name: string, old_name: string}[]} renamed
 * @property {{name: string, position: number, old_position: number}[]} moved
 * @property {{name: string, size: number, old_size: number}[]} resized
 * @property {{new: number, old: number, old_patched: number}} pages
 */

/** @param {DiffData} diff */
function diffFigures(diff)
{
	const {pages} = diff;
	return figures([
		{
			label: "Names",
			value: formatCount(diff.new.names),
			note: `was ${formatCount(diff.old.names)}`
		},
		{
			label: "Churn",
			value: formatPercent(diff.churn_percent / 100),
			note: "of the names came or went"
		},
		{
			label: "Distance",
			value: formatPercent(diff.distance),
			note: "0% is the same order, 50% its reverse"
		},
		{
			label: "With the old order",
			value: counted(pages.old_patched, "page"),
			note: `${formatCount(pages.new)} with the new, for what that lists`
		},
	]);
}

/**
 * @param {DiffData} diff
 * @param {Map<string, string>} shownNames by the name in the order file, where they differ
 */
function orderChanges(diff, shownNames)
{
	/** @param {{name: string}} row */
	const shown = row => shownNames.get(row.name) ?? row.name;
	/**
	 * @template {{name: string}} Row
	 * @param {Row[]} rows
	 * @param {string} what
	 * @param {...Column<Row>} columns
	 */
	function group(rows, what, ...columns)
	{
		return rows.length > 0 &&
			disclosure(
				[element("strong", "", counted(rows.length, "name")), ` ${what}`],
				() => [searchableTable(
					[nameColumn("Function", shown), ...columns], rows, shown)],
				rows.length <= 5);
	}
	const title = `${fileName(diff.new.path)} against ${fileName(diff.old.path)}`;
	return element("div", "stack", element("h3", "", title), diffFigures(diff),
		group(diff.added.map(name => ({name})), "added"),
		group(diff.removed.map(name => ({name})), "removed"),
		group(diff.renamed, "renamed", {
			title: "Was",
			classes: "half",
			cell: row => code(shown({name: row.old_name}))
		}),
		group(diff.moved, "moved", numberColumn("From", row => row.old_position),
			numberColumn("To", row => row.position)),
		group(diff.resized, "changed in size",
			numberColumn("Bytes then", row => row.old_size),
			numberColumn("Bytes now", row => row.size)));
}
